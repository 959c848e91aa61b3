#pragma once

#include "kernels/cuda/early_start.cuh"
#include "kernels/cuda/near_images.cuh"
#include "kernels/cuda/pack_update.cuh"

// The general kernel for updates with many fields and near neighbours. A march would have too few
// registers for those, so each thread loads what one pack needs, and the caches share it out.
namespace spillway::cuda {

/// Where a cell of a plane lies. This takes half the instructions of `Operand::plane`, which a
/// thread with one pack would notice.
template <class T>
__device__ __forceinline__ T* place_in(const Operand& field, unsigned plane_cells, int z,
                                       unsigned offset) {
  const auto ahead = static_cast<unsigned>(z - field.bytes.first);
  const unsigned slot = min(ahead, ahead - static_cast<unsigned>(field.bytes.slots));
  return reinterpret_cast<T*>(field.bytes.base) +
         (static_cast<unsigned long>(slot) * plane_cells + offset);
}

template <class Update>
using ImagesOfInputs = Array<Array<NearImages, 3>, GeneralSweep<Update>::input_count>;

/// The first cell of a thread's pack.
struct PackPlace {
  int x;
  int y;
  int z;
  unsigned pitch;
  unsigned plane_cells;
};

/// One input's cells around a pack.
template <class Tile, int Input>
class PackSurroundings {
  static constexpr Reach reach() { return Tile::Update::reads()[Input]; }

  static constexpr int lanes = Tile::lanes;
  static constexpr int left = reach().down[0];
  static constexpr int right = reach().up[0];
  static constexpr int before = Tile::rows > 1 ? reach().down[1] : 0;
  static constexpr int rows = before + 1 + (Tile::rows > 1 ? reach().up[1] : 0);
  static constexpr int down = reach().down[2];
  static constexpr int lines = rows * (reach().along(2) + 1);

 public:
  using Value = Either<reach().labels, Label, typename Tile::Update::Real>;
  struct Shared {};

  static constexpr int registers = 0;

  /// The compiler drops the loads of cells that are never read.
  template <bool NearFace>
  __device__ __forceinline__ void fetch(const Operand& field, const Array<NearImages, 3>& images,
                                        const PackPlace& at) {
    constexpr bool folds = NearFace && !reach().is_own_cell();
    const auto image = [&](int axis, int own, int offset) {
      return folds ? images[axis].of(own, offset) : NearImages::Image{own + offset, 0};
    };
#pragma unroll
    for (int line = 0; line < lines; ++line) {
      const NearImages::Image row = image(1, at.y, line % rows - before);
      const NearImages::Image plane = image(2, at.z, line / rows - down);
      const Value* cells = place_in<Value>(field, at.plane_cells, plane.index,
                                           row.index * at.pitch + (folds ? 0 : at.x));
      // Otherwise the compiler works the row's place out again for each cell.
      asm("" : "+l"(cells));
      if (!folds) {
        packs_[line] = load<Pack<Value, lanes>>(cells, 0);
      }
#pragma unroll
      for (int lane = -left; lane < lanes + right; ++lane) {
        if (folds) {
          const NearImages::Image column = image(0, at.x, lane);
          set(line, lane,
              with_sign(load<Value>(cells, static_cast<unsigned>(column.index)),
                        column.sign ^ row.sign ^ plane.sign));
        } else if (lane < 0 || lane >= lanes) {
          set(line, lane, load<Value>(cells + lane, 0));
        }
      }
    }
  }

  __device__ __forceinline__ Value read(const Shared& /*shared*/, int lane, int dy, int dz) const {
    const int line = (down + dz) * rows + before + (Tile::rows > 1 ? dy : 0);
    return lane >= 0 && lane < lanes ? packs_[line][lane] : sides_[line][side_of(lane)];
  }

  /// Whether all the pack's cells see the same labels here.
  __device__ __forceinline__ bool has_like_labels() const {
    bool alike = true;
    if constexpr (reach().labels) {
#pragma unroll
      for (int line = 0; line < lines; ++line) {
        alike &= packs_[line].is_uniform();
#pragma unroll
        for (int side = 0; side < left + right; ++side) {
          alike &= sides_[line][side] == packs_[line][0];
        }
      }
    }
    return alike;
  }

 private:
  static constexpr int side_of(int lane) {
    return lane + left - (lane < 0 ? 0 : lanes);
  }

  __device__ __forceinline__ static Value with_sign(Value value, unsigned sign) {
    if constexpr (reach().labels) {
      return value;
    } else if constexpr (sizeof(Value) == sizeof(float)) {
      return __uint_as_float(__float_as_uint(value) ^ sign);
    } else {
      return __hiloint2double(static_cast<int>(__double2hiint(value) ^ sign),
                              __double2loint(value));
    }
  }

  __device__ __forceinline__ void set(int line, int lane, Value value) {
    if (lane >= 0 && lane < lanes) {
      packs_[line].set(lane, value);
    } else {
      sides_[line][side_of(lane)] = value;
    }
  }

  Array<Pack<Value, lanes>, lines> packs_{};
  Array<Array<Value, (left + right > 0 ? left + right : 1)>, lines> sides_;
};

template <class Tile, bool NearFace>
__device__ __forceinline__ void update_directly(const GeneralSweep<typename Tile::Update>& sweep,
                                                const ImagesOfInputs<typename Tile::Update>& images,
                                                const PackPlace& at) {
  using Windows = InputWindows<Tile, PackSurroundings>;
  Windows windows;
  typename Windows::Shared none;
  windows.for_each(none, [&](auto& window, auto& /*own*/, int input) {
    window.template fetch<NearFace>(sweep.inputs[input], images[input], at);
  });
  Either<NearFace && (LayersOf<typename Tile::Update>::filters > 0), PackLayers<Tile>, NoPackLayers>
      layers(sweep, at.x, at.y, at.z);
  bool alike = true;
  windows.for_each(
      none, [&](auto& window, auto& /*own*/, int /*input*/) { alike &= window.has_like_labels(); });
  const auto place_of = [&](int output) {
    return place_in<typename Tile::Update::Real>(sweep.outputs[output], at.plane_cells, at.z,
                                                 at.y * at.pitch + at.x);
  };
  update_pack<Tile, NearFace>(sweep, windows, none, layers, {at.x, at.y, at.z}, place_of, alike);
}

/// Asks the cache for the own cells of the next plane, so that memory stays busy while warps near a
/// face take their time.
template <class Tile>
__device__ __forceinline__ void prefetch_next_plane(
    const GeneralSweep<typename Tile::Update>& sweep, const PackPlace& at) {
  using Real = typename Tile::Update::Real;
  constexpr auto reads = Tile::Update::reads();
  const unsigned offset = at.y * at.pitch + at.x;
#pragma unroll
  for (int input = 0; input < reads.size; ++input) {
    const Operand& field = sweep.inputs[input];
    if (reads[input].labels) {
      prefetch_to_cache(place_in<Label>(field, at.plane_cells, at.z + 1, offset), 0);
    } else {
      prefetch_to_cache(place_in<Real>(field, at.plane_cells, at.z + 1, offset), 0);
    }
  }
}

/// A block owns an x-y tile of one plane. Blocks go through a band of 2^`band_bits` rows of tiles,
/// which is a long run of memory, and then through that band of the next plane, while the cache
/// still has its neighbours.
template <class Tile>
__global__ void __launch_bounds__(Tile::threads, 512 / Tile::threads)
    direct_kernel(const __grid_constant__ GeneralSweep<typename Tile::Update> sweep,
                  const __grid_constant__ ImagesOfInputs<typename Tile::Update> images,
                  int first_row, int band_bits) {
  await_kernel_before();
  const SweepGrid& grid = sweep.grid;
  const auto pitch = static_cast<unsigned>(grid.pitch);
  const unsigned tile_row = (blockIdx.z << band_bits) + (blockIdx.y & ((1U << band_bits) - 1));
  const PackPlace at{static_cast<int>(blockIdx.x * Tile::width + threadIdx.x * Tile::lanes),
                     first_row + static_cast<int>(tile_row * Tile::rows + threadIdx.y),
                     sweep.first_plane + static_cast<int>(blockIdx.y >> band_bits), pitch,
                     pitch * grid.extent[1]};
  // A staggered field may have one value fewer than is stored.
  const auto is_on_face = [&](int axis, int first, int last) {
    return (first < 1) | (last + 2 >= grid.extent[axis]);
  };
  const bool on_face = is_on_face(0, at.x, at.x + Tile::lanes - 1) |
                       (Tile::rows > 1 && is_on_face(1, at.y, at.y)) | is_on_face(2, at.z, at.z);
  const bool in_layer = sweep.layers.contains(0, at.x) | sweep.layers.contains(1, at.y) |
                        sweep.layers.contains(2, at.z);
  // A warp that took both ways would take twice as long.
  const bool near_face = __any_sync(~0U, on_face | in_layer) != 0;
  if (at.x >= grid.extent[0] || at.y >= grid.extent[1]) {
    return;
  }
  // Two threads share each sector of the cache.
  if (Tile::rows > 1 && at.z + 1 < sweep.end_plane && threadIdx.x % 2 == 0) {
    prefetch_next_plane<Tile>(sweep, at);
  }
  if (near_face) {
    update_directly<Tile, true>(sweep, images, at);
  } else {
    update_directly<Tile, false>(sweep, images, at);
  }
}

}  // namespace spillway::cuda
