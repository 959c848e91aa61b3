#pragma once

#include "kernels/cuda/pack.cuh"
#include "kernels/general_sweep.hpp"

namespace spillway::cuda {

/// A column of the profile of a layer across that axis, from its number for a pack's `first` cell.
template <class Cells, class Real>
__device__ __forceinline__ Cells profile_of_pack(const Real* first, int axis) {
  if (axis == 0) {
    return load<Cells>(first, 0);
  }
  const Real value = load<Real>(first, 0);
  Cells cells;
#pragma unroll
  for (int lane = 0; lane < cells.cells.size; ++lane) {
    cells.set(lane, value);
  }
  return cells;
}

/// What the layers hold for one pack of cells. All of it is loaded before the pack's updates and
/// stored after them, so that the loads are in flight together.
template <class Tile>
class PackLayers {
  using Sweep = GeneralSweep<typename Tile::Update>;
  using Real = typename Sweep::Real;
  using Cells = Pack<Real, Tile::lanes>;

 public:
  __device__ __forceinline__ PackLayers(const Sweep& sweep, int x, int y, int z)
      : lanes_in_grid_(sweep.grid.extent[0] - x) {
    const Array cell{x, y, z};
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      if (sweep.layers.contains(axis, cell[axis])) {
        const Layer<Real>& layer = sweep.layers.nearest(axis, cell[axis]);
        places_[axis] = layer.memory_at(axis, x, y, z);
        strides_[axis] = static_cast<unsigned>(layer.filter_stride);
        gains_[axis] = profile_of_pack<Cells>(layer.profile_at(0, cell[axis]), axis);
        decays_[axis] = profile_of_pack<Cells>(layer.profile_at(1, cell[axis]), axis);
#pragma unroll
        for (int filter = 0; filter < Sweep::filters; ++filter) {
          memory_[axis][filter] = load<Cells>(places_[axis], filter * strides_[axis]);
        }
      }
    }
  }

  __device__ __forceinline__ Real stretch(int lane, int axis, int filter, Real derivative) {
    // Lanes beyond the grid leave their memory at 0, as the CPU does.
    const Real input = lane < lanes_in_grid_ ? derivative : 0;
    return stretched(gains_[axis][lane], decays_[axis][lane], input,
                     memory_[axis][filter].cells[lane]);
  }

  __device__ __forceinline__ void store() const {
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      if (strides_[axis] != 0) {
#pragma unroll
        for (int filter = 0; filter < Sweep::filters; ++filter) {
          *in_device_memory<Cells>(places_[axis], filter * strides_[axis]) = memory_[axis][filter];
        }
      }
    }
  }

 private:
  int lanes_in_grid_;
  Array<Real*, 3> places_;
  Array<unsigned, 3> strides_{};  ///< 0 along an axis with no layer here.
  Array<Cells, 3> gains_{};
  Array<Cells, 3> decays_{};
  Array<Array<Cells, Sweep::filters>, 3> memory_{};
};

/// For a pack that lies in no layer.
struct NoPackLayers {
  NoPackLayers() = default;
  template <class Sweep>
  __device__ NoPackLayers(const Sweep& /*sweep*/, int /*x*/, int /*y*/, int /*z*/) {}

  template <class Real>
  __device__ static Real stretch(int /*lane*/, int /*axis*/, int /*filter*/, Real derivative) {
    return derivative;
  }

  __device__ static void store() {}
};

}  // namespace spillway::cuda
