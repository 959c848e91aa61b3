#pragma once

#include "solvers/maxwell/settings.hpp"

namespace spillway::maxwell {

/// The cells around a source or a receiver.
///
/// Fields have kinks and jumps where materials meet, so a point is interpolated from the values in
/// its own material alone. One that lies on a surface is in the material in which waves are faster.
/// Where the cells move a surface past a point, the point goes with it.
class Surroundings {
 public:
  Surroundings(const Settings& settings, const Triple<double>& position);

  const Matter& matter() const { return matter_; }

  /// A cubic along each axis, or as much of one as there is room for. Values are counted from the
  /// grid's first, and lie on nodes along the axes of `on_nodes`.
  PointWeights weights(const Triple<bool>& on_nodes, bool magnetic) const;

 private:
  /// Of what `matter_at(place)` gives just around the point.
  template <class MatterAt>
  Triple<double> fastest_side(const MatterAt& matter_at) const;
  void follow_surface();
  bool differ(const Matter& a, const Matter& b, double by) const;
  bool is_alike(const Triple<Index>& cell) const;
  bool are_alike(const Triple<Range>& cells) const;
  /// The values that a field of this material has along an axis through the point.
  Range values_along(int axis, bool on_nodes, bool magnetic) const;

  const Settings& settings_;
  Triple<double> place_{};  ///< In cells, from the grid's low faces.
  Triple<Index> cell_{};
  Matter matter_;
  Triple<Range> runs_;  ///< The nearby cells of its material along each axis.
};

}  // namespace spillway::maxwell
