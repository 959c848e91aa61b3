#pragma once

#include "solvers/heat/limits.hpp"
#include "solvers/heat/parts/media.hpp"

namespace spillway::heat {

/// A temperature that a material must not pass.
struct TemperatureLimit {
  double temperature;
  DeckValue key;
  std::string problem;  ///< Words that follow "where", with the cure.
};

/// A material's properties at the Knots around a reference temperature. Beyond its limits they keep
/// their last values.
class PropertyCurves {
 public:
  /// The limits are where the properties first fail, each way from the first of the `starts` at
  /// which they hold. It refuses them if there is none.
  PropertyCurves(MaterialLaws laws, double reference, const std::vector<double>& starts);

  const MaterialLaws& laws() const { return laws_; }
  /// The heat capacity at that start, which is the unit of the enthalpy.
  double capacity() const { return capacity_; }
  /// The low one and the high one; either may be infinite.
  const std::array<TemperatureLimit, 2>& limits() const { return limits_; }
  /// Beside `other_solids`, its cells may conduct up to twice as well.
  WorstMaterial worst_in(formula::Interval temperatures, bool other_solids) const;

  /// Moves the limits inwards to those of `stable`, where they lie beyond.
  void confine(const std::array<TemperatureLimit, 2>& stable);

  /// Keeps the properties level beyond temperatures that an answer cannot leave.
  void hold_beyond(formula::Interval temperatures);

  /// Whether a cell must be kept within its limit on that side. One that only a method's error can
  /// pass need not.
  bool is_watched(int side) const {
    return side == 0 ? followed_.low < limits_[0].temperature
                     : followed_.high > limits_[1].temperature;
  }
  /// Gives each temperature the greatest heat capacity of those around it. The tables of a jump
  /// then cannot pair a high conductivity with a low capacity.
  void widen_capacity();

  /// A line for each of the Knots' pieces, or just one. Temperatures count from the reference.
  std::vector<Line<double>> conductivity_lines(int axis) const;
  std::vector<Line<double>> potential_lines(int axis) const;
  std::vector<Line<double>> temperature_lines() const;

  /// Of a true temperature. At its melting point, a pure substance is solid.
  double enthalpy_of(double temperature) const;
  double liquid_fraction_of(double temperature) const;
  /// The enthalpy without its latent part.
  double sensible_of(double temperature) const;

 private:
  /// The first that fails at a temperature, if any does.
  const Property* failure_at(double temperature) const;
  TemperatureLimit limit_from(double start, int direction) const;
  /// The Knots within some temperatures and the limits, as positions among the values; at least
  /// one.
  Range knots_in(formula::Interval temperatures) const;
  /// That of one of the values from the reference to each knot.
  std::vector<double> integral_of(int which) const;
  void invert_enthalpy();
  const Property& property(int which) const;

  MaterialLaws laws_;
  double reference_;
  bool widens_capacity_ = false;
  double start_ = 0;
  double capacity_ = 0;
  std::array<std::vector<double>, 4> values_;  ///< The conductivities and the heat capacity.
  std::array<TemperatureLimit, 2> limits_;
  formula::Interval followed_{-HUGE_VAL, HUGE_VAL};
  std::vector<double>
      warmth_;  ///< The temperature at each knot of the enthalpy, if the capacity varies.
};

}  // namespace spillway::heat
