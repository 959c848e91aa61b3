#pragma once

#include "solvers/maxwell/settings.hpp"

namespace spillway::maxwell {

/// The cells around a source or a receiver.
///
/// Fields have kinks and jumps where materials meet, so a point is interpolated from the values in
/// its own material alone. One that lies on a surface is in the material in which waves are faster.
class Surroundings {
 public:
  Surroundings(const Settings& settings, const Triple<double>& position);

  const Matter& matter() const { return matter_; }

  /// A cubic along each axis, or as much of one as there is room for. Values are counted from the
  /// grid's first, and lie on nodes along the axes of `on_nodes`.
  PointWeights weights(const Triple<bool>& on_nodes, bool magnetic) const;

 private:
  bool is_alike(const Triple<Index>& cell) const;
  bool are_alike(const Triple<Range>& cells) const;
  /// The values that a field of this material has along an axis through the point.
  Range values_along(int axis, bool on_nodes, bool magnetic) const;

  const Settings& settings_;
  Triple<double> place_{};  ///< In cells, from the grid's low faces.
  Triple<Index> cell_{};
  Matter matter_;
  std::complex<double> permittivity_;
  Triple<Range> runs_;  ///< The nearby cells of its material along each axis.
};

}  // namespace spillway::maxwell
