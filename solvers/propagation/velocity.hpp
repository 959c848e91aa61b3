#pragma once

#include "io/formula/bounds.hpp"
#include "solvers/propagation/property.hpp"
#include "solvers/propagation/scene.hpp"

namespace spillway::propagation {

/// Reads a velocity's samples whole, a portion by each rank, since one fast node limits the step.
/// They lie on `model`, and faults are blamed on `key`.
Speeds census_of_speeds(const DeckValue& key, Volume& samples, const Grid& model, Ranks& ranks);

/// For a velocity that is worked out from stored values, whose last digits would give a uniform one
/// a pattern.
inline double to_four_digits(double velocity) {
  const double unit = velocity > 0 ? std::pow(10, std::floor(std::log10(velocity)) - 3) : 1;
  return std::round(velocity / unit) * unit;
}

/// Warns if the `fastest` velocity of a key suggests another unit.
void warn_of_units(const DeckValue& key, double fastest);

/// Whether the densities are so small, for such `speeds`, that they must be in g/cm^3.
inline bool is_in_grams(const formula::Interval& density, const Speeds& speeds) {
  return density.high < 25 && speeds.fastest > 1350;
}

/// Warns if the range of a key's `density` suggests another unit.
void warn_of_density(const DeckValue& key, const formula::Interval& density, const Speeds& speeds);

}  // namespace spillway::propagation
