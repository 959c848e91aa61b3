#pragma once

#include "solvers/heat/parts/property_curves.hpp"
#include "solvers/scheme/stage.hpp"

namespace spillway::heat {

/// Keeps the Media among an equation's tables.
template <class Real>
class MediaTables {
 public:
  MediaTables(const Settings& settings, const std::vector<PropertyCurves>& curves,
              const Layout& layout, TablePool& tables);

  Media<Real> in(StageCall& call) const {
    return {call.table(substances_), call.table(lines_), call.table(contacts_),
            static_cast<int>(substances_.count)};
  }
  /// For ConstantMedia.
  const Real* conductances(StageCall& call) const { return call.table(conductances_); }

 private:
  Table<Substance<Real>> substances_;
  Table<Line<Real>> lines_;
  Table<double> contacts_;
  Table<Real> conductances_;
};

/// Words for a material that has passed its limit on one side: 0 for the low one.
std::string stray_message(const Settings& settings, const PropertyCurves& curves, int label,
                          int side);

/// The side on which a temperature lies beyond a material's limits by more than rounding, if it
/// does.
std::optional<int> side_beyond(const PropertyCurves& curves, double temperature);

/// What each cell starts with of `quantity`, which is a function of its temperature. Reading
/// refuses a cell beyond its material's limits. The arguments must outlive it.
FieldValues starting_values(const Settings& settings, const std::vector<PropertyCurves>& curves,
                            double (PropertyCurves::*quantity)(double) const);

}  // namespace spillway::heat
