#pragma once

#include "io/output/field_file.hpp"
#include "solvers/equation.hpp"

namespace spillway {

/// A value for each of the grid's cells, which can be written or drawn.
struct Quantity {
  std::string name;
  std::string unit;
  bool about_zero = false;
  std::vector<FieldId> parts;
  /// Works out the value from what the parts store in a cell. Without it, the one part is shown.
  std::function<double(std::span<const double> stored)> value;
  /// A pixel that covers many cells shows the one for which this is greatest. Without it, or where
  /// they tie, it shows the middle one.
  std::function<double(double value)> prominence;
  double seconds_ahead = 0;  ///< Of the clock.
};

inline Quantity quantity_of(const Equation& equation, FieldId field) {
  const FieldSpec& spec = equation.fields()[field];
  return {spec.name, spec.unit, spec.about_zero, {field}, {}, {}, spec.ahead * equation.clock.dt};
}

/// Quantities that are written for the same cells.
struct QuantityGroup {
  std::vector<Quantity> quantities;
  Selection cells;

  FieldGroup datasets(const Grid& grid) const {
    FieldGroup group{std::vector<std::string>(quantities.size()), selected_grid(grid, cells)};
    std::ranges::transform(quantities, group.names.begin(), &Quantity::name);
    for (const Quantity& quantity : quantities) {
      group.units[quantity.name] = quantity.unit;
      if (quantity.seconds_ahead != 0) {
        group.seconds_ahead[quantity.name] = quantity.seconds_ahead;
      }
    }
    return group;
  }
};

}  // namespace spillway
