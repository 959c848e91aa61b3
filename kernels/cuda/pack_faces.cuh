#pragma once

#include "kernels/corrected_sweep.hpp"
#include "kernels/cuda/pack.cuh"

// What a thread does for its own pack near a face of a CorrectedSweep or a layer of a
// TransposedSweep.
namespace spillway::cuda {

template <class Real>
inline constexpr int pack_lanes = 16 / sizeof(Real);

template <class Real>
using FullPack = Pack<Real, pack_lanes<Real>>;

/// A pack's place in the arrays of a face. Their rows are not padded, and may hold only some of it.
template <class Real>
class PackInFace {
 public:
  static constexpr int lanes = pack_lanes<Real>;

  /// The pack starts at `column` of a row that holds `held` cells, and takes the room of `pitch`.
  __device__ PackInFace(int column, int row, int held, int pitch)
      : offset_(row * pitch + column),
        first_(-column),
        end_(held - column),
        whole_(first_ <= 0 && end_ >= lanes && (column | pitch) % lanes == 0) {}

  __device__ bool holds(int lane) const { return lane >= first_ && lane < end_; }

  /// The nearest lane that the face holds.
  __device__ int nearest(int lane) const { return smaller(larger(lane, first_), end_ - 1); }

  __device__ FullPack<Real> load_from(const Real* plane) const {
    if (whole_) {
      return load<FullPack<Real>>(plane + offset_, 0);
    }
    FullPack<Real> pack;
#pragma unroll
    for (int lane = 0; lane < lanes; ++lane) {
      pack.set(lane, holds(lane) ? load<Real>(plane + offset_, lane) : 0);
    }
    return pack;
  }

  __device__ void store_in(Real* plane, const FullPack<Real>& pack) const {
    if (whole_) {
      *in_device_memory<FullPack<Real>>(plane + offset_, 0) = pack;
      return;
    }
#pragma unroll
    for (int lane = 0; lane < lanes; ++lane) {
      if (holds(lane)) {
        *in_device_memory<Real>(plane + offset_, lane) = pack[lane];
      }
    }
  }

  __device__ void prefetch_from(const Real* plane) const {
    prefetch_to_cache(plane + offset_, nearest(0));
  }

 private:
  int offset_;
  int first_;
  int end_;
  bool whole_;
};

/// The filters' memory at a pack's cells. Reading it asks the cache for the next plane's too.
template <class Real, int Filters>
class PackMemory {
 public:
  __device__ PackMemory(const PackInFace<Real>& place, const PlaneRing<Real>& ring, int stride,
                        Range planes, int z)
      : place_(place), stride_(stride) {
    if (ring.base != nullptr) {
      plane_ = ring.plane(z);
      const Real* coming = ring.plane(smaller(z + 1, static_cast<int>(planes.end) - 1));
#pragma unroll
      for (int filter = 0; filter < Filters; ++filter) {
        packs_[filter] = place.load_from(plane_ + filter * stride);
        place.prefetch_from(coming + filter * stride);
      }
    }
  }

  /// Calls `change(lane, its memory)` for each lane, and stores what that leaves.
  template <class Change>
  __device__ __forceinline__ void update(const Change& change) {
#pragma unroll
    for (int lane = 0; lane < pack_lanes<Real>; ++lane) {
      std::array<Real, Filters> kept;
#pragma unroll
      for (int filter = 0; filter < Filters; ++filter) {
        kept[filter] = packs_[filter][lane];
      }
      change(lane, kept);
#pragma unroll
      for (int filter = 0; filter < Filters; ++filter) {
        packs_[filter].set(lane, kept[filter]);
      }
    }
    if (plane_ != nullptr) {
#pragma unroll
      for (int filter = 0; filter < Filters; ++filter) {
        place_.store_in(plane_ + filter * stride_, packs_[filter]);
      }
    }
  }

 private:
  PackInFace<Real> place_;
  int stride_;
  Real* plane_ = nullptr;
  std::array<FullPack<Real>, Filters> packs_{};
};

/// `first` is the pack's first cell, here and below.
template <int Axis, class Real, class Face>
__device__ PackInFace<Real> place_in(const Face& face, const Array<int, 3>& first, int pitch) {
  return {first[0] - (Axis == 0 ? static_cast<int>(face.nodes.begin) : 0),
          first[1] - face.box.first_row, face.box.columns, pitch};
}

/// `value(lane, away)` gives the sweep's values along the axis.
template <int Axis, class Face, class Value, class Real>
__device__ __forceinline__ void correct_pack(const Face& face, const Array<int, 3>& first,
                                             const Value& value, const FullPack<Real>& input,
                                             FullPack<Real>& result) {
  constexpr int radius = std::tuple_size_v<typename Face::Line> / 2;
  const auto place = place_in<Axis, Real>(face, first, face.box.columns);
  PackMemory<Real, Face::filters> memory(place, face.memory, face.box.columns * face.box.rows,
                                         face.box.planes, first[2]);
  memory.update([&](int lane, auto& kept) {
    typename Face::Line line;
#pragma unroll
    for (int i = 0; i <= 2 * radius; ++i) {
      line[i] = value(lane, i - radius);
    }
    const int node = first[Axis] + (Axis == 0 ? place.nearest(lane) : 0);
    const Real corrected = face.corrected(line, node, input[lane], result[lane], kept);
    result.set(lane, Axis != 0 || place.holds(lane) ? corrected : result[lane]);
  });
}

/// Lanes that the layer does not reach are owed nothing, and so keep their values.
template <int Axis, class Layer, class Real>
__device__ __forceinline__ void spread_to_pack(const Layer& layer, const Array<int, 3>& first,
                                               const FullPack<Real>& medium,
                                               FullPack<Real>& result) {
  constexpr int lanes = pack_lanes<Real>;
  const auto stride = static_cast<unsigned>(layer.part_stride);
  constexpr int radius = Layer::radius;
  constexpr int reached = 2 * radius + (Axis == 0 ? lanes : 1);
  // Along x, the lanes share one line of single cells.
  using Owed = Pack<Real, Axis == 0 ? 1 : lanes>;
  std::array<std::array<Owed, reached>, Layer::parts> line;
#pragma unroll
  for (int i = 0; i < reached; ++i) {
    const auto image = layer.image_of(first[Axis] - radius + i);
    const Real* plane = layer.owed.plane(Axis == 2 ? image.node : first[2]);
    const auto place = static_cast<unsigned>(
        layer.place_of(Axis == 0 ? image.node : first[0], Axis == 1 ? image.node : first[1]));
#pragma unroll
    for (int part = 0; part < Layer::parts; ++part) {
      line[part][i] = load<Owed>(plane, part * stride + place);
#pragma unroll
      for (Real& value : line[part][i].cells.items) {
        value *= image.signs[part];
      }
    }
  }
  const auto owed_at = [&](int away, int part) {
    Array<Real, lanes> owed;
#pragma unroll
    for (int lane = 0; lane < lanes; ++lane) {
      owed[lane] = line[part][radius + away + (Axis == 0 ? lane : 0)][Axis == 0 ? 0 : lane];
    }
    return owed;
  };
  layer.spread(owed_at, medium.cells, result.cells);
}

template <int Axis, class Layer, class Real>
__device__ __forceinline__ void filter_pack(const Layer& layer, const Array<int, 3>& first,
                                            const FullPack<Real>& result) {
  const auto stride = static_cast<int>(layer.part_stride);
  const auto place = place_in<Axis, Real>(layer, first, static_cast<int>(layer.columns));
  PackMemory<Real, Layer::filters> memory(place, layer.memory, stride, layer.box.planes, first[2]);
  std::array<FullPack<Real>, Layer::parts> will_owe;
  memory.update([&](int lane, auto& kept) {
    const int node = first[Axis] + (Axis == 0 ? place.nearest(lane) : 0);
    const auto parts = layer.filtered(node, result[lane], kept);
#pragma unroll
    for (int part = 0; part < Layer::parts; ++part) {
      will_owe[part].set(lane, parts[part]);
    }
  });
  const Real* coming =
      layer.owed.plane(smaller(first[2] + 1, static_cast<int>(layer.box.planes.end) - 1));
#pragma unroll
  for (int part = 0; part < Layer::parts; ++part) {
    place.store_in(layer.will_owe.plane(first[2]) + part * stride, will_owe[part]);
    place.prefetch_from(coming + part * stride);
  }
}

}  // namespace spillway::cuda
