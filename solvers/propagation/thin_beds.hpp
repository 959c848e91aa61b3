#pragma once

#include "io/formula/centre_check.hpp"
#include "io/formula/texture.hpp"

namespace spillway::propagation {

/// Random media and fine ripples are patterns for the samples, but fine beds are not.
inline bool is_pattern(const formula::GridFormula& medium) {
  const bool has_jumps = medium.bounds_in(medium.all()).breaks != Triple<bool>{};
  return has_jumps ? is_noise(medium) : is_rough(medium);
}

/// Whether a `medium` has beds too thin for its samples, so that only the `means` of what waves
/// feel of it would keep their echoes.
inline bool has_thin_beds(const formula::GridFormula& medium, const formula::CellMeans& means) {
  constexpr double few = 0.02;
  const formula::ThinFeatures thin =
      is_pattern(medium) ? formula::ThinFeatures{} : find_thin_features(means);
  return thin.missed + thin.narrow > few;
}

}  // namespace spillway::propagation
