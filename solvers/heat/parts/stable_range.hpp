#pragma once

#include "solvers/heat/parts/property_curves.hpp"

namespace spillway::heat {

/// When the run ends, as far as can be said before its step is chosen.
double rough_end(const DeckValue& time, const Settings& settings);

/// The limits of Euler's step, where properties depend on temperatures that are not yet known.
class StableRange {
 public:
  /// The arguments must outlive it.
  StableRange(const DeckValue& deck, const Settings& settings, std::vector<PropertyCurves>& curves);

  /// For the temperatures that the deck states.
  StepLimits stated() const { return limits_in(stated_); }
  /// For those that the run may reach.
  StepLimits likely() const;
  /// Gives the materials limits where that step turns unstable.
  void confine(double euler_step) const;

 private:
  StepLimits limits_in(formula::Interval temperatures) const;
  /// How far sources and fluxes could take the temperature up, or with a `sign` of -1 down.
  double most_change(double sign) const;
  /// Where a step turns unstable, in that same direction.
  TemperatureLimit limit_of(double euler_step, double sign) const;

  DeckValue deck_;
  const Settings& settings_;
  std::vector<PropertyCurves>& curves_;
  double end_;  ///< Roughly.
  formula::Interval stated_;
};

}  // namespace spillway::heat
