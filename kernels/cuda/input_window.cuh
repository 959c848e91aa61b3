#pragma once

#include "kernels/cuda/pack.cuh"
#include "kernels/general_sweep.hpp"

namespace spillway::cuda {

/// A block's x-y tile: `Columns` by `Rows` threads, each with 16 bytes of cells. A tile of one row
/// serves planes of one row, in which every offset along y gives the same cell.
template <class UpdateType, int Columns, int Rows>
struct GeneralTile {
  using Update = UpdateType;

  static constexpr int columns = Columns;
  static constexpr int rows = Rows;
  static constexpr int threads = Columns * Rows;
  static constexpr int lanes = 16 / sizeof(typename Update::Real);
  static constexpr int width = Columns * lanes;
  /// Long marches read fewer planes twice, but neighbours drift apart and miss each other's halos.
  static constexpr int longest_march = 32;

  int x;  ///< The tile's first cell lies here.
  int y;
  int column;  ///< This thread's place in the tile.
  int row;
};

/// What a block holds of one input as it marches along z.
///
/// Each thread keeps the planes that it reads along z in registers. Only an input that is read
/// across x or y has a tile in shared memory, and only one with corners along z has several planes
/// there. Mirrors and signs are applied on the way in, so the update never sees a face.
template <class Tile, int Input>
class InputWindow {
  static constexpr Reach reach() { return Tile::Update::reads()[Input]; }

  static constexpr int lanes = Tile::lanes;
  static constexpr int down = reach().down[2];
  static constexpr int up = reach().up[2];
  static constexpr int depth = down + 1 + up;
  // The halo, in packs along x and in rows along y.
  static constexpr int left = static_cast<int>(ceil_div(reach().down[0], lanes));
  static constexpr int right = static_cast<int>(ceil_div(reach().up[0], lanes));
  static constexpr int before = Tile::rows > 1 ? reach().down[1] : 0;
  static constexpr int after = Tile::rows > 1 ? reach().up[1] : 0;

  static constexpr bool own_cell = reach().is_own_cell();
  static constexpr bool corners = reach().corners;
  static constexpr bool tiled = left + right + before + after > 0;
  static constexpr bool ringed = tiled && corners && depth > 1;
  static constexpr int pitch = left + Tile::columns + right;
  static constexpr int plane_packs = pitch * (before + Tile::rows + after);
  /// One plane more than is read, so that one barrier a plane is enough.
  static constexpr int slots = ringed ? depth + 1 : 2;
  static constexpr int halo_width = corners ? pitch : Tile::columns;
  static constexpr int row_halo_packs = (before + after) * halo_width;
  static constexpr int halo_packs = row_halo_packs + Tile::rows * (left + right);
  static constexpr int halo_copies = static_cast<int>(ceil_div(halo_packs, Tile::threads));
  static constexpr int column_planes = ringed ? 1 : depth;

 public:
  using Value = Either<reach().labels, Label, typename Tile::Update::Real>;
  using Cells = Pack<Value, lanes>;

  /// Mirrors and rings are looked up once, since their arithmetic would cost more than an update.
  struct alignas(16) Shared {
    struct alignas(16) Plane {
      const Value* cells;
      bool negated;
    };

    Array<Plane, Tile::longest_march + depth + 1> planes;   ///< From the lowest that is read.
    Array<Pack<int, lanes>, own_cell ? 1 : pitch> columns;  ///< What stands in for each.
    Array<Cells, tiled ? slots * plane_packs : 1> tile;
  };

  static constexpr int registers =
      static_cast<int>(ceil_div(sizeof(Cells), 4)) * (column_planes + 1 + halo_copies) +
      2 * (1 + halo_copies);

  /// Prepares a march through the planes from `first` to `end`. A barrier must follow.
  __device__ static void look_up(const Operand& field, const Tile& tile, Shared& shared, int first,
                                 int end) {
    const auto thread = static_cast<int>(threadIdx.x);
    for (int i = thread; i < shared.planes.size; i += Tile::threads) {
      // The last turns ask for planes too many, and get the last one again.
      const int z = first - down + i < end + up ? first - down + i : end + up - 1;
      const Axis::Image image = own_cell ? Axis::Image{z, false} : field.axes[2].fold(z);
      shared.planes[i] = {field.plane<Value>(image.index), image.negated};
    }
    for (int i = thread; !own_cell && i < pitch * lanes; i += Tile::threads) {
      // No copy starts further out, and a short axis would take many reflections to get there.
      if (const int x = tile.x - left * lanes + i; x <= field.axes[0].count + (right + 1) * lanes) {
        shared.columns[i / lanes].set(i % lanes, field.axes[0].fold(x).index);
      }
    }
  }

  /// Loads all that `advance` needs to arrive at the march's first plane.
  __device__ void start(const Operand& field, const SweepGrid& grid, const Tile& tile,
                        Shared& shared) {
    own_ = copy_at(field, grid, tile, tile.column, tile.row);
    if constexpr (tiled) {
#pragma unroll
      for (int i = 0; i < halo_copies; ++i) {
        halo_[i] = halo_copy(field, grid, tile, static_cast<int>(threadIdx.x) + i * Tile::threads);
      }
    }
#pragma unroll
    for (int ahead = 1 - depth; ahead < 0; ++ahead) {
      request<ringed>(shared, ahead);
      advance<ringed>(shared);
    }
    request(shared, 0);
  }

  /// Starts the loads for a plane of the march. Nothing waits for them until `advance`.
  template <bool WithHalo = tiled>
  __device__ void request(const Shared& shared, int turn) {
    const auto leading = shared.planes[turn + down + up];
    own_negated_ = leading.negated;
    fetch(own_cells_, shared, leading.cells, own_);
    if constexpr (WithHalo) {
      const auto level = ringed ? leading : shared.planes[turn + down];
      halo_negated_ = level.negated;
#pragma unroll
      for (int i = 0; i < halo_copies; ++i) {
        fetch(halo_cells_[i], shared, level.cells, halo_[i]);
      }
    }
  }

  __device__ void prefetch(const Shared& shared, int turn) const {
    prefetch_to_cache(shared.planes[turn + down + up].cells, own_.offset);
  }

  /// Moves on to the requested plane and publishes it. A barrier must follow.
  template <bool WithHalo = tiled>
  __device__ void advance(Shared& shared) {
#pragma unroll
    for (int i = 1; i < column_planes; ++i) {
      column_[i - 1] = column_[i];
    }
    column_[column_planes - 1] = own_cell ? own_cells_ : with_signs(own_cells_, own_, own_negated_);
    if constexpr (WithHalo) {
      newest_ = newest_ + 1 < slots ? newest_ + 1 : 0;
      Cells* plane = &shared.tile[newest_ * plane_packs];
      plane[own_.slot()] = column_[ringed ? 0 : down];
#pragma unroll
      for (int i = 0; i < halo_copies; ++i) {
        if (halo_[i].active()) {
          plane[halo_[i].slot()] = with_signs(halo_cells_[i], halo_[i], halo_negated_);
        }
      }
    }
  }

  /// `lane` counts from the thread's first cell, and may lie outside its pack.
  __device__ Value read(const Shared& shared, int lane, int dy, int dz) const {
    const int rows_away = Tile::rows > 1 ? dy : 0;
    if (!ringed && rows_away == 0 && lane >= 0 && lane < lanes) {
      return column_[down + dz][lane];
    }
    const int age = ringed ? up - dz : 0;
    const int slot = newest_ >= age ? newest_ - age : newest_ - age + slots;
    // Single cells, a pack apart, would queue for the banks of shared memory.
    const int place = lane + left * lanes;
    const Cells cells =
        shared.tile[slot * plane_packs + own_.slot() + rows_away * pitch + place / lanes - left];
    return cells[place % lanes];
  }

 private:
  /// A pack that a thread copies from each plane.
  struct PackCopy {
    static constexpr unsigned every_lane = (1U << lanes) - 1;
    static constexpr unsigned is_active = 1U << 4;
    static constexpr unsigned is_folded = 1U << 5;
    static constexpr int slot_shift = 6;

    unsigned offset = 0;  ///< Where its first cell lies or, if it is folded along x, its row.
    unsigned bits = 0;    ///< The lanes to negate, the two flags, and its place in the tile.

    __device__ bool active() const { return (bits & is_active) != 0; }
    __device__ bool folded() const { return (bits & is_folded) != 0; }
    __device__ int slot() const { return static_cast<int>(bits >> slot_shift); }
  };

  __device__ static PackCopy copy_at(const Operand& field, const SweepGrid& grid, const Tile& tile,
                                     int column, int row) {
    const int x = tile.x + column * lanes;
    const int y = tile.y + row;
    PackCopy copy{0, static_cast<unsigned>((before + row) * pitch + left + column)
                         << PackCopy::slot_shift};
    if (x >= grid.extent[0] + right * lanes || y >= grid.extent[1] + after) {
      return copy;
    }
    copy.bits |= PackCopy::is_active;
    if constexpr (own_cell) {
      copy.offset = static_cast<unsigned>(y * grid.pitch + x);
    } else {
      const Axis::Image line = field.axes[1].fold(y);
      const bool folded = x < 0 || x + lanes > field.axes[0].count;
      copy.offset = static_cast<unsigned>(line.index * grid.pitch + (folded ? 0 : x));
      copy.bits |= folded ? PackCopy::is_folded : 0;
#pragma unroll
      for (int lane = 0; lane < lanes; ++lane) {
        copy.bits |= (field.axes[0].fold(x + lane).negated != line.negated ? 1U : 0U) << lane;
      }
    }
    return copy;
  }

  /// Whole rows come first, so that few warps have packs to fold.
  __device__ static PackCopy halo_copy(const Operand& field, const SweepGrid& grid,
                                       const Tile& tile, int item) {
    constexpr int sides = left + right > 0 ? left + right : 1;
    if (item < row_halo_packs) {
      const int line = item / halo_width;
      return copy_at(field, grid, tile, item % halo_width - (corners ? left : 0),
                     line - before + (line < before ? 0 : Tile::rows));
    }
    const int side = (item - row_halo_packs) % sides;
    return item < halo_packs
               ? copy_at(field, grid, tile, side - left + (side < left ? 0 : Tile::columns),
                         (item - row_halo_packs) / sides)
               : PackCopy{};
  }

  __device__ static void fetch(Cells& cells, const Shared& shared, const Value* plane,
                               const PackCopy& copy) {
    if (!own_cell && copy.folded()) {
      const Pack<int, lanes> columns = shared.columns[copy.slot() % pitch];
#pragma unroll
      for (int lane = 0; lane < lanes; ++lane) {
        cells.set(lane, load<Value>(plane, copy.offset + columns[lane]));
      }
    } else if (copy.active()) {
      cells = load<Cells>(plane, copy.offset);
    }
  }

  __device__ static Cells with_signs(Cells cells, const PackCopy& copy, bool plane_negated) {
    if constexpr (!reach().labels) {
      const unsigned negated = (plane_negated ? ~copy.bits : copy.bits) & PackCopy::every_lane;
      if (negated != 0) {
#pragma unroll
        for (int lane = 0; lane < lanes; ++lane) {
          cells.set(lane, (negated >> lane & 1U) != 0 ? -cells[lane] : cells[lane]);
        }
      }
    }
    return cells;
  }

  static constexpr int halo_room = halo_copies > 0 ? halo_copies : 1;

  PackCopy own_;
  Array<PackCopy, halo_room> halo_;
  Array<Cells, column_planes> column_{};
  Cells own_cells_{};
  Array<Cells, halo_room> halo_cells_{};
  bool own_negated_ = false;
  bool halo_negated_ = false;
  int newest_ = 0;  ///< The slot in shared memory that was written last.
};

}  // namespace spillway::cuda
