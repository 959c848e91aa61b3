#pragma once

#include "solvers/elastic/settings.hpp"

namespace spillway::elastic {

/// Whether a point there would be taken to lie on a solid or a liquid.
bool is_near_dense(const Grid& grid, const NodeReader& nodes, const Triple<double>& position);

/// A source or a receiver in its medium. Fields jump where the phase changes, so it takes only
/// values of its own.
class Point {
 public:
  /// It has the phase of the nearest node that is not void, within a cell and a half. One that
  /// `seeks_solid` takes any solid there instead, since a sea bed is known no better.
  Point(const Settings& settings, const Triple<double>& position, bool seeks_solid);

  Matter matter() const { return matter_; }

  /// The stored values that stand for it, of a field that lies half a cell up along those of the
  /// user's axes. With two, it is a shear stress. There are none in a void.
  PointWeights weights(const Triple<bool>& staggered) const;

 private:
  using Node = Triple<Index>;

  /// Whether a value, counted from the model's first node, belongs to the point's phase.
  bool is_own(const Node& value, const Triple<bool>& staggered) const;
  /// The largest box of such values around a `place` that it finds `within` some.
  std::optional<Triple<Range>> own_box(const Triple<double>& place, const Triple<Range>& within,
                                       const Triple<bool>& staggered) const;

  const Settings& settings_;
  Triple<double> place_{};  ///< In nodes from the model's first.
  Matter matter_ = Matter::empty;
};

}  // namespace spillway::elastic
