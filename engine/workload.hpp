#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/range.hpp"

namespace spillway {

enum class Role {
  state,      ///< Lasts from pass to pass; crosses the link both ways.
  temporary,  ///< Means nothing between passes; has no home and never crosses.
  read_only,  ///< Crosses to the device and never back.
};

struct ArraySpec {
  Role role;
  Index plane_bytes;
  /// For an array that exists only in a boundary layer along z. Otherwise it has every plane.
  std::optional<Range> planes = std::nullopt;
};

/// A position in `Workload::arrays`.
using ArrayId = int;

template <class T>
struct Table {
  Index offset = 0;
  Index count = 0;
};

/// Small constant tables that kernels need beside the grid, copied to each processor once.
class TablePool {
 public:
  template <class T>
  Table<T> add(const std::vector<T>& values) {
    const Index offset = round_up(size(), alignof(std::max_align_t));
    const std::span<const std::byte> added = std::as_bytes(std::span(values));
    bytes_.resize(offset);
    bytes_.insert(bytes_.end(), added.begin(), added.end());
    return {offset, static_cast<Index>(values.size())};
  }

  const std::byte* data() const { return bytes_.data(); }
  Index size() const { return static_cast<Index>(bytes_.size()); }

 private:
  std::vector<std::byte> bytes_;
};

/// All that the engine knows of an equation.
struct Workload {
  Index planes = 0;  ///< Of the whole grid.
  Portion portion;
  bool periodic = false;  ///< Along z.
  Index reach = 1;        ///< The most planes that any stage looks up or down.
  Index stages_per_step = 1;
  Index fusable_steps = 1;    ///< The most that the equation can take in one stage.
  Index steps_per_stage = 1;  ///< Steps fused into each stage of this plan.
  /// How often records can cut a fused stage short in so many steps.
  std::function<Index(Index steps)> most_cuts = [](Index) { return 0; };
  /// Passes are padded to a multiple of this many stages. An equation that alternates between
  /// state and scratch asks for 2, and spends a spare stage on copying its result home.
  Index stage_multiple = 1;
  /// 1 where records look at a cell's neighbours. A step's neighbours are ready only a stage
  /// later, so each pass then ends with a stage that only records.
  Index closing_stages = 0;
  /// The steps after which something will end a pass anyway, if that is known. For the planner.
  std::optional<Index> longest_pass;
  std::vector<ArraySpec> arrays;
  /// What a stage moves in an average plane, beyond one visit to each array. For the planner.
  Index revisited_plane_bytes = 0;
  TablePool tables;
  Index signal_bytes_per_step = 0;
  /// The most bytes of signals, probes, slices and sums in a pass of so many steps.
  std::function<Index(Index steps)> record_bytes = [](Index) { return 0; };

  ArrayId add(const ArraySpec& array) {
    arrays.push_back(array);
    return static_cast<ArrayId>(arrays.size()) - 1;
  }

  /// Every stage leans as far as one of the most steps reaches.
  Workload fused() const {
    Workload changed = *this;
    changed.reach = reach / steps_per_stage * fusable_steps;
    changed.steps_per_stage = fusable_steps;
    return changed;
  }

  /// Of a pass that stops after so many steps, fused or single.
  Index stages_for_stops(Index stops) const {
    return round_up(stops * stages_per_step, stage_multiple) + closing_stages;
  }

  /// The most in a pass of so many steps.
  Index stages(Index steps) const {
    return stages_for_stops(std::min(steps, ceil_div(steps, steps_per_stage) + most_cuts(steps)));
  }

  Range owned() const { return portion.of(planes); }
  bool ghosts_below() const { return periodic || portion.index > 0; }
  bool ghosts_above() const { return periodic || portion.index + 1 < portion.count; }

  /// The owned planes, with the ghosts that a pass of so many stages needs.
  Range domain(Index stage_count) const {
    const Index depth = stage_count * reach;
    return {owned().begin - (ghosts_below() ? depth : 0),
            owned().end + (ghosts_above() ? depth : 0)};
  }

  /// Ghosts come from the next rank alone, so it must own as many planes as a pass needs.
  bool allows_pass(Index steps) const {
    return portion.count == 1 || stages(steps) * reach <= planes / portion.count;
  }

  /// The bytes in an average owned plane of all arrays of that role.
  Index plane_bytes(Role role) const {
    Index bytes = 0;
    for (const ArraySpec& array : arrays) {
      const Index present = array.planes.value_or(owned()).clipped(owned()).size();
      bytes += array.role == role ? array.plane_bytes * present / owned().size() : 0;
    }
    return bytes;
  }

  Index plane_bytes() const {
    return plane_bytes(Role::state) + plane_bytes(Role::temporary) + plane_bytes(Role::read_only);
  }
};

}  // namespace spillway
