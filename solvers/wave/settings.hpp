#pragma once

#include "solvers/propagation/given_traces.hpp"
#include "solvers/wave/loss.hpp"
#include "solvers/wave/radiator.hpp"

namespace spillway::wave {

struct Settings : Scene {
  Medium medium;
  MediumRanges ranges;
  std::optional<Relaxation> relaxation;
  Radiators radiators;
  std::optional<FieldValues> initial;
  bool peak_pressure = false;
  std::shared_ptr<const Geometry> geometry;
  std::shared_ptr<GivenTraces> given;  ///< For a gradient.

  bool is_dense() const { return ranges.density.low < ranges.density.high; }
  double stable_step() const;
};

Settings read_settings(const DeckValue& deck, Ranks& ranks, const EarlyCheck& check_early);

}  // namespace spillway::wave
