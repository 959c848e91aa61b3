#pragma once

#include "kernels/cuda/fused_place.cuh"

// One level of a FusedSweep, on one thread's patch.
namespace spillway::cuda {

/// A label that is still in its pack. One dot product of bytes then takes it out and scales it,
/// where a shift, a mask and a product would take three instructions.
struct PackedLabel {
  unsigned bits;
  int lane;

  __device__ operator Label() const { return static_cast<Label>(bits >> (8 * lane)); }
  __device__ unsigned times_plus(unsigned factor, unsigned sum) const {
    return __dp4a(bits, factor << (8 * lane), sum);
  }
};

/// `offset` counts 4 for each entry.
template <class T>
__device__ T entry_at(const T* table, unsigned offset) {
  return *reinterpret_cast<const T*>(reinterpret_cast<const char*>(table) +
                                     offset * (sizeof(T) / 4));
}

template <class T>
__device__ T entry_for(const T* table, PackedLabel label) {
  return entry_at(table, label.times_plus(4, 0));
}

template <class T>
__device__ T entry_for(const T* table, int columns, PackedLabel row, PackedLabel column) {
  return entry_at(table, row.times_plus(4 * columns, column.times_plus(4, 0)));
}

/// A patch of one field, and the cells that touch it.
template <class T, int Lanes, int Rows>
struct PatchWindow {
  using Patch = Array<Pack<T, Lanes>, Rows>;

  Patch below;
  Patch centre;
  Patch above;
  Pack<T, Lanes> south;
  Pack<T, Lanes> north;
  Patch west;  ///< These two need only the lane that is nearest.
  Patch east;

  __device__ Pack<T, Lanes> pack_at(int row, int lane, int dz) const {
    if (dz != 0) {
      return dz < 0 ? below[row] : above[row];
    }
    if (row < 0 || row >= Rows) {
      return Rows == 1 ? centre[0] : (row < 0 ? south : north);
    }
    if (lane < 0 || lane >= Lanes) {
      return lane < 0 ? west[row] : east[row];
    }
    return centre[row];
  }
};

/// The compiler keeps nothing of the windows that no update reads.
template <class Real, int Slots, int Rows>
struct PatchWindows {
  static constexpr int lanes = 16 / sizeof(Real);
  static constexpr int cells = Rows * lanes;

  Array<PatchWindow<Real, lanes, Rows>, Slots> numbers;
  PatchWindow<Label, lanes, Rows> labels;

  struct Source {
    const PatchWindows& windows;
    int row;
    int lane;

    __device__ Real read(int slot, int dx, int dy, int dz) const {
      return windows.numbers[slot].pack_at(row + dy, lane + dx, dz)[(lane + dx + lanes) % lanes];
    }
    __device__ PackedLabel read_label(int /*slot*/, int dx, int dy, int dz) const {
      return {windows.labels.pack_at(row + dy, lane + dx, dz).bits, (lane + dx + lanes) % lanes};
    }
  };
};

/// Adds a face at a time to the whole patch, since a branch for each cell would halve the speed.
template <class Update, class CellAt, class Place, class Changes>
__device__ void add_faces(const Update& update, const CellAt& cell_at, const Place& place,
                          unsigned faces, Changes& changes) {
  Changes sums{};
  for (; faces != 0; faces &= faces - 1) {
    const int face = __ffs(static_cast<int>(faces)) - 1;
    const unsigned cells = place.cells_at(face);
#pragma unroll
    for (int i = 0; i < Changes::size; ++i) {
      const auto more = sums[i] + update.face_change(cell_at(i), face);
      sums[i] = (cells >> i & 1U) != 0 ? more : sums[i];
    }
  }
#pragma unroll
  for (int i = 0; i < Changes::size; ++i) {
    changes[i] += sums[i];
  }
}

/// Applies the chain's first update to a patch in plane `z`. `tables` holds a copy of its own.
template <class Updates, class Windows, class Place, class Patches>
__device__ void update_patch(const Updates& chain, const FusedFrame& sweep, const Windows& windows,
                             const Place& place, int z, unsigned faces,
                             const typename Updates::Real* tables, Patches& results) {
  using Real = typename Updates::Real;
  using Update = typename Updates::Head::Update;
  constexpr int lanes = Windows::lanes;
  const auto cell_at = [&](int i) {
    return cell_of(chain, sweep, typename Windows::Source{windows, i / lanes, i % lanes},
                   {place.x() + i % lanes, place.y() + i / lanes, z}, 0);
  };
  if constexpr (TakesFacesApart<Update>) {
    constexpr int slot = Updates::Head::outputs()[0];
    Update nearby = chain.update;
    if constexpr (HasTables<Update>) {
      nearby = chain.update.with_tables([&](const Real*, int, int at) { return tables + at; });
    }
    Array<Real, Windows::cells> changes;
#pragma unroll
    for (int i = 0; i < changes.size; ++i) {
      changes[i] = nearby.inner_change(cell_at(i));
    }
    if (faces != 0) {
      add_faces(chain.update, cell_at, place, faces, changes);
    }
#pragma unroll
    for (int i = 0; i < changes.size; ++i) {
      results[slot][i / lanes].set(i % lanes, nearby.changed(cell_at(i), changes[i]));
    }
  } else {
#pragma unroll
    for (int i = 0; i < Windows::cells; ++i) {
      apply_head(chain, cell_at(i),
                 [&](int slot, Real value) { results[slot][i / lanes].set(i % lanes, value); });
    }
  }
}

}  // namespace spillway::cuda
