#pragma once

#include "core/plane_ring.hpp"
#include "kernels/values.hpp"

// Perfectly matched layers, as kernels see them. NVRTC compiles this, so it uses no standard
// header.
namespace spillway {

/// One step of a filter of the first order, by the trapezoid rule.
template <class Real>
SPILLWAY_PORTABLE Real filtered(Real gain, Real decay, Real input, Real& memory) {
  const Real output = multiply_add(gain, input, memory);
  memory = without_tiny(multiply_add(decay, output, gain * input));
  return output;
}

/// What a layer leaves of a derivative across it. With a gain and decay of 0, that is all of it.
template <class Real>
SPILLWAY_PORTABLE Real stretched(Real gain, Real decay, Real derivative, Real& memory) {
  return derivative - filtered(gain, decay, derivative, memory);
}

/// A layer's memory begins and ends on a multiple of this along x, so that kernels load it whole.
/// Checkpoints hold it so.
inline constexpr int layer_alignment = 8;

/// The cells by one stored face in which a stage stretches its derivatives.
template <class Real>
struct Layer {
  int begin = 0;  ///< Along the face's axis.
  int end = 0;
  Index columns = 0;
  Index filter_stride = 0;
  PlaneRing<Real> memory;  ///< [filter][row][column]
  /// Columns with a number for each cell from `begin` to `end`. The first two are a filter's gain
  /// and decay.
  const Real* profile = nullptr;

  SPILLWAY_PORTABLE bool contains(int i) const {
    return static_cast<unsigned>(i - begin) < static_cast<unsigned>(end - begin);
  }
  SPILLWAY_PORTABLE const Real* profile_at(int column, int i) const {
    return profile + (column * (end - begin) + (i - begin));
  }

  /// The first filter's, in a layer across that axis.
  SPILLWAY_PORTABLE Real* memory_at(int axis, int x, int y, int z) const {
    return memory.plane(z) + (axis == 1 ? y - begin : y) * columns + (axis == 0 ? x - begin : x);
  }
};

/// A layer for each stored face. Any may be empty.
template <class Real>
struct Layers {
  Array<Layer<Real>, 6> faces;

  SPILLWAY_PORTABLE bool contains(int axis, int i) const {
    return faces[2 * axis].contains(i) || faces[2 * axis + 1].contains(i);
  }

  /// The layer that holds a cell, if any does.
  SPILLWAY_PORTABLE const Layer<Real>& nearest(int axis, int i) const {
    return faces[2 * axis + (i < faces[2 * axis].end ? 0 : 1)];
  }
};

/// What an update with no filters has in their place.
struct NoLayers {
  SPILLWAY_PORTABLE static bool contains(int /*axis*/, int /*i*/) { return false; }
};

template <class Update>
struct LayersOf {
  using Type = NoLayers;
  static constexpr int filters = 0;
};

template <class Update>
requires(Update::filters > 0) struct LayersOf<Update> {
  using Type = Layers<typename Update::Real>;
  static constexpr int filters = Update::filters;
};

}  // namespace spillway
