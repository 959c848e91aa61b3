#pragma once

#include "kernels/cuda/fused_level.cuh"

namespace spillway::cuda {

/// One thread's patch of `Rows` rows as its block marches along z. For each level, a field's plane
/// to update lies in shared memory if it is read across, and the one below it in registers.
template <class Updates, int Rows>
class FusedMarcher {
  using Sweep = FusedSweep<Updates>;
  static constexpr int levels = Sweep::levels;
  static constexpr int slots = Sweep::slots;
  static constexpr int window_count = larger(Sweep::wiring().windows(levels), 1);

 public:
  using Real = typename Updates::Real;
  static constexpr int lanes = 16 / sizeof(Real);
  using Patch = Array<Pack<Real, lanes>, Rows>;

  /// A thread's part of shared memory. Its odd number of packs spreads threads over the banks.
  struct Shown {
    /// The two sets are used in turn, so that one barrier a plane is enough.
    Array<Array<Patch, window_count>, 2> patches;
    alignas(16) Array<int, lanes> folded_x;
  };

  __device__ FusedMarcher(const Sweep& sweep, const FusedTiling& tiling, const March& march,
                          Shown* shown)
      : sweep_(sweep),
        first_(march.first),
        own_(shown + threadIdx.x),
        place_(sweep, tiling, march, own_->folded_x) {
    const auto thread = static_cast<int>(threadIdx.x);
    const auto threads = static_cast<int>(blockDim.x);
    south_thread_ = thread >= tiling.columns ? thread - tiling.columns : thread;
    north_thread_ = thread + tiling.columns < threads ? thread + tiling.columns : thread;
    south_ = shown + south_thread_;
    north_ = shown + north_thread_;
    // Shuffles reach all other neighbours along x.
    asks_west_ = thread % 32 == 0 && thread > 0;
    asks_east_ = thread % 32 == 31 && thread + 1 < threads;
    if constexpr (HasTables<First>) {
      // The first turn updates nothing, and ends with a barrier.
      sweep.chains[0].update.with_tables([&](const Real* table, int count, int at) {
        for (int i = thread; i < count; i += threads) {
          tables()[at + i] = table[i];
        }
        return table;
      });
    }
  }

  __device__ bool at_edge() const { return place_.at_edge(); }

  __device__ void prefetch(int z) const {
#pragma unroll
    for (int slot = 0; slot < slots; ++slot) {
      if (has_slot(Sweep::labels, slot)) {
        place_.prefetch(ring_of<const Label>(sweep_.values[slot]), z);
      } else if (has_slot(Sweep::loaded, slot)) {
        place_.prefetch(ring_of<const Real>(sweep_.values[slot]), z);
      }
    }
  }

  /// Starts the loads of plane `z`. Nothing waits for them until the next turn.
  template <bool AtEdge = true>
  __device__ void request(int z) {
#pragma unroll
    for (int slot = 0; slot < slots; ++slot) {
      if (has_slot(Sweep::labels, slot)) {
        place_.template request<AtEdge>(ring_of<const Label>(sweep_.values[slot]), z,
                                        ahead_.labels);
      } else if (has_slot(Sweep::loaded, slot)) {
        place_.template request<AtEdge>(ring_of<const Real>(sweep_.values[slot]), z,
                                        ahead_.numbers[slot]);
      }
    }
  }

  /// Takes in plane `z` and, if all levels are `ready`, finishes plane z - levels. For a turn
  /// that meets no end of the grid, in a sweep of the most steps.
  template <bool AtEdge>
  __device__ void advance_plainly(int z, int turn, int last, int ready = levels) {
    pass_plainly<AtEdge, 0>(z, turn, last, ready, AtEdge ? arrived() : ahead_, {});
    __syncthreads();
  }

  /// The same for any turn.
  __device__ void advance(int z, int turn, int last) {
    const Fields above = arrived();
    request(smaller(z + 1, last));
    pass<0>(z, turn, above, {});
    __syncthreads();
  }

 private:
  using First = typename Updates::Head::Update;
  using Labels = Pack<Label, lanes>;
  using Windows = PatchWindows<Real, slots, Rows>;

  /// The patch in one plane. The compiler keeps nothing of the fields that no later level reads.
  struct Fields {
    Array<Patch, slots> numbers;
    Array<Labels, Rows> labels;
  };

  /// Just after the barrier, every warp would work out addresses while nothing else ran. So loads
  /// start as late in a turn as still hides their trip to the L2 cache.
  static constexpr int requesting_level = Rows > 1 ? levels - 1 : 1;

  /// Labels index these at random, which the banks of shared memory serve best.
  __device__ static Real* tables() {
    if constexpr (HasTables<First>) {
      static __shared__ Array<Real, First::table_room> copy;
      return copy.items;
    } else {
      return nullptr;
    }
  }

  /// One row's labels for all threads, which lie side by side since they are less than a pack.
  __device__ static Labels* shown_labels(int turn, int level, int row) {
    static __shared__ Array<Array<Labels, most_fused_threads>, 2 * levels * Rows> rows;
    return rows[(turn * levels + level) * Rows + row].items;
  }

  __device__ Fields arrived() const {
    Fields fields;
#pragma unroll
    for (int slot = 0; slot < slots; ++slot) {
      fields.numbers[slot] = place_.template arrived<Real>(ahead_.numbers[slot]);
    }
    fields.labels = place_.template arrived<Label>(ahead_.labels);
    return fields;
  }

  __device__ void store(int z, const Fields& fields) const {
#pragma unroll
    for (int slot = 0; slot < slots; ++slot) {
      if (has_slot(Sweep::stored, slot)) {
        place_.store(ring_of<Real>(sweep_.results[slot]), z, fields.numbers[slot]);
      }
    }
  }

  /// Keeps the plane `above` for the next turn, and returns the one to update. Of the fields that
  /// the level before leaves alone, that is the plane which it has `passed`.
  template <int Level>
  __device__ Fields exchange(int turn, const Fields& above, const Fields& passed) {
    constexpr Wiring wiring = Sweep::wiring();
    constexpr unsigned across = wiring.at(Level).across;
    constexpr unsigned fresh = Level > 0 ? wiring.at(larger(Level - 1, 0)).written : ~0U;
    constexpr int first_window = wiring.windows(Level);
    Fields centre = held_[Level];
    held_[Level] = above;
    int window = first_window;
#pragma unroll
    for (int slot = 0; slot < slots; ++slot) {
      if (has_slot(across & ~Sweep::labels, slot)) {
        own_->patches[1 - turn][window] = above.numbers[slot];
        centre.numbers[slot] = own_->patches[turn][window++];
      } else if (!has_slot(fresh, slot)) {
        centre.numbers[slot] = passed.numbers[slot];
      }
    }
    centre.labels = Level > 0 ? passed.labels : centre.labels;
    if constexpr ((across & Sweep::labels) != 0) {
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
        shown_labels(1 - turn, Level, row)[threadIdx.x] = above.labels[row];
      }
    }
    return centre;
  }

  __device__ void look_across(int turn, int number, PatchWindow<Real, lanes, Rows>& window) const {
    window.south = south_->patches[turn][number][Rows - 1];
    window.north = north_->patches[turn][number][0];
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      window.west[row].cells[lanes - 1] =
          __shfl_up_sync(all_lanes, window.centre[row][lanes - 1], 1);
      window.east[row].cells[0] = __shfl_down_sync(all_lanes, window.centre[row][0], 1);
    }
    if (asks_west_) {
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
        window.west[row].cells[lanes - 1] = own_[-1].patches[turn][number][row][lanes - 1];
      }
    }
    if (asks_east_) {
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
        window.east[row].cells[0] = own_[1].patches[turn][number][row][0];
      }
    }
  }

  __device__ void look_across(int turn, int level, PatchWindow<Label, lanes, Rows>& window) const {
    const auto thread = static_cast<int>(threadIdx.x);
    const int east = smaller(thread + 1, static_cast<int>(blockDim.x) - 1);
    window.south = shown_labels(turn, level, Rows - 1)[south_thread_];
    window.north = shown_labels(turn, level, 0)[north_thread_];
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      window.west[row] = shown_labels(turn, level, row)[larger(thread - 1, 0)];
      window.east[row] = shown_labels(turn, level, row)[east];
    }
  }

  template <int Level>
  __device__ Fields updated(int plane, int turn, unsigned faces, const Fields& below,
                            const Fields& centre, const Fields& above) const {
    constexpr unsigned across = Sweep::wiring().at(Level).across;
    constexpr int first_window = Sweep::wiring().windows(Level);
    Windows windows{{}, {below.labels, centre.labels, above.labels}};
    int window = first_window;
#pragma unroll
    for (int slot = 0; slot < slots; ++slot) {
      windows.numbers[slot] = {below.numbers[slot], centre.numbers[slot], above.numbers[slot]};
      if (has_slot(across & ~Sweep::labels, slot)) {
        look_across(turn, window++, windows.numbers[slot]);
      }
    }
    if constexpr ((across & Sweep::labels) != 0) {
      look_across(turn, Level, windows.labels);
    }
    Fields results = centre;
    update_patch(sweep_.template chain_at<Level>(), sweep_, windows, place_, plane, faces, tables(),
                 results.numbers);
    return results;
  }

  template <bool AtEdge, int Level>
  __device__ void pass_plainly(int z, int turn, int last, int ready, const Fields& above,
                               const Fields& passed) {
    if constexpr (Level == levels) {
      store(z - levels, above);
    } else {
      const Fields centre = exchange<Level>(turn, above, passed);
      if (Level == (ready == levels ? requesting_level : 0)) {
        request<AtEdge>(smaller(z + 1, last));
        if (ready == levels) {
          prefetch(smaller(z + 2, last));
        }
        __syncwarp();  // Or the compiler puts the loads off, to save registers.
      }
      const Fields below = below_[Level];
      below_[Level] = centre;
      if (Level < ready && (Level + 1 < levels || place_.warp_stores())) {
        const unsigned faces = AtEdge ? place_.faces() : 0;
        pass_plainly<AtEdge, Level + 1>(
            z, turn, last, ready, updated<Level>(z - 1 - Level, turn, faces, below, centre, above),
            below);
      }
    }
  }

  /// A plane at an end of the grid is its own mirror image.
  template <int Level>
  __device__ void pass(int z, int turn, const Fields& above, const Fields& passed) {
    if constexpr (Level == levels) {
      if (z - levels >= first_) {
        store(z - levels, above);
      }
    } else {
      const bool has_ends = sweep_.has_ends();
      const int nz = sweep_.extent(2);
      const int plane = z - 1 - Level;
      const int lowest = first_ - levels + 1 + Level;  // That this level must update.
      if (plane + 1 < (has_ends ? larger(lowest - 1, 0) : lowest - 1)) {
        return;
      }
      const Fields centre = exchange<Level>(turn, above, passed);
      const Fields below = below_[Level];
      below_[Level] = centre;
      Fields next = centre;
      if (Level < sweep_.steps * Sweep::updates && plane >= lowest &&
          (!has_ends || (plane >= 0 && plane < nz))) {
        next = updated<Level>(plane, turn, place_.faces() | sweep_.faces_at(2, plane),
                              either(has_ends && plane == 0, centre, below), centre,
                              either(has_ends && plane == nz - 1, centre, above));
      }
      pass<Level + 1>(z, turn, next, below);
    }
  }

  /// A choice between references would move both out of the registers.
  __device__ static Fields either(bool first, const Fields& one, Fields other) {
    if (first) {
      other = one;
    }
    return other;
  }

  const Sweep& sweep_;
  int first_;
  Shown* own_;
  PatchPlace<lanes, Rows, levels> place_;
  int south_thread_;
  int north_thread_;
  const Shown* south_;
  const Shown* north_;
  bool asks_west_;
  bool asks_east_;
  Fields ahead_{};
  Array<Fields, levels> held_{};
  Array<Fields, levels> below_{};
};

}  // namespace spillway::cuda
