#pragma once

#include "solvers/heat/settings.hpp"

namespace spillway::heat {

/// What the deck's signals give at some time. Patterns multiply these.
struct DriveValues {
  std::array<FaceValues, surface_count> surfaces;
  double field = 0;         ///< A factor on the source field.
  double moving = 0;        ///< A factor on the moving source.
  std::vector<double> own;  ///< Each material's own source, by label.

  /// Their means over a span.
  static DriveValues over(const Settings& settings, Step span);
  /// The same for one of Euler's steps, within which a film may come and go.
  static DriveValues over(const Settings& settings, const Clock& clock, Index step);
};

/// Values that change steadily through a span, and have the signals' means over it.
class DriveRamp {
 public:
  explicit DriveRamp(const DriveValues& level) : early_(level), late_(level) {}
  DriveRamp(const Settings& settings, Step span);

  /// At a part of the span, which may be beyond its end.
  DriveValues at(double phase) const;

 private:
  DriveValues early_;  ///< The means over its two halves.
  DriveValues late_;
};

}  // namespace spillway::heat
