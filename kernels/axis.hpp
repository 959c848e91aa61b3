#pragma once

#include "core/portable.hpp"

namespace spillway {

/// One field's values along one axis, and what stands in for them beyond its two faces.
struct Axis {
  enum class Ends : unsigned char {
    mirror_beyond,   ///< A mirror lies half a spacing beyond each end value.
    mirror_through,  ///< A mirror passes through each end value.
    periodic,
    ghosts,  ///< The engine supplies the planes beyond the ends of a periodic z axis.
  };

  int count;
  Ends ends;
  bool odd_below = false;  ///< The low mirror changes the sign.
  bool odd_above = false;

  struct Image {
    int index;
    bool negated;
  };

  SPILLWAY_PORTABLE bool holds(int i) const {
    return ends == Ends::ghosts || (i >= 0 && i < count);
  }

  /// The value that stands in for value `i`. A short axis may take several reflections.
  SPILLWAY_PORTABLE Image fold(int i) const {
    bool negated = false;
    const int skipped = ends == Ends::mirror_through ? 1 : 0;
    while (!holds(i)) {
      const int shifted = i < 0 ? i + count : i - count;
      const int mirrored = i < 0 ? -1 - i + skipped : 2 * count - 1 - i - skipped;
      negated = negated != (i < 0 ? odd_below : odd_above);
      i = ends == Ends::periodic ? shifted : mirrored;
    }
    return {i, negated};
  }
};

}  // namespace spillway
