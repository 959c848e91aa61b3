#pragma once

#include <functional>
#include <optional>

#include "engine/lean.hpp"
#include "engine/tables.hpp"

namespace spillway {

enum class Role {
  state,      ///< Lasts from pass to pass; crosses the link both ways.
  temporary,  ///< Means nothing between passes; has no home and never crosses.
  read_only,  ///< Crosses to the device and never back.
};

struct ArraySpec {
  Role role;
  Index plane_bytes;
  /// For an array that exists in only some of the planes. Otherwise it has ghosts too.
  std::optional<Range> planes = std::nullopt;
  /// An earlier array like it, whose ring on the device it uses. Of those that share one, a pass
  /// may read one with its first stages, and replace one with its last.
  std::optional<ArrayId> shares_ring_of = std::nullopt;

  friend bool operator==(const ArraySpec&, const ArraySpec&) = default;
};

/// What one step costs, or one fused stage. The planner's model needs no more.
struct StepCost {
  Index plane_bytes = 0;  ///< What its kernels move in an average plane.
  Index sweeps = 1;       ///< Its stages that cover the whole grid.
  Index reach = 1;        ///< The most planes that one of them reads down or up.
  Index lag = 1;          ///< The planes by which it leans.
  double effort = 1;      ///< Its time on a GPU, over that of moving those bytes.
};

/// All that the engine and the planner know of a run before its passes.
struct Workload {
  Index planes = 0;  ///< Of the whole grid.
  Index rows = 1;    ///< Of a plane.
  /// Whether the host sets and reads a few rows of every plane at a time.
  bool loads_by_rows = false;
  Portion portion;        ///< This rank's.
  bool periodic = false;  ///< Along z.
  std::vector<ArraySpec> arrays;
  TablePool tables;
  StepCost step;
  bool fused = false;  ///< Whether one stage does all the work of some steps.
  Index steps_per_stage = 1;
  /// A pass whose length is no multiple of this ends by copying its result home.
  Index step_multiple = 1;
  /// The steps after which something will end a pass anyway, if that is known.
  std::optional<Index> longest_pass;
  StepCost check{.sweeps = 0};  ///< Of the stages that run once in so many.
  /// No pass of up to so many steps leans further, or has more bytes of step values and records.
  std::function<Lean(Index steps)> lean;
  std::function<Index(Index steps)> record_bytes = [](Index) { return 0; };

  /// The host reads a pass's records while the next pass runs, so they must last through that.
  bool keeps_records = false;

  Range owned() const { return portion.of(planes); }
  bool ghosts_below() const { return periodic || portion.index > 0; }
  bool ghosts_above() const { return periodic || portion.index + 1 < portion.count; }

  /// The owned planes, with the ghosts that a pass needs.
  Range domain(const Lean& of_pass) const {
    return {owned().begin - (ghosts_below() ? of_pass.last.rise : 0),
            owned().end + (ghosts_above() ? of_pass.last.lag : 0)};
  }

  /// Ghosts come from the next rank alone, so each must own this many planes.
  Index least_owned(Index steps) const {
    const Lean most = lean(steps);
    return std::max({most.last.lag, most.last.rise, most.face_planes});
  }

  bool allows_pass(Index steps) const {
    return portion.count == 1 || least_owned(steps) <= planes / portion.count;
  }

  /// The bytes in an average owned plane of all arrays of that role. Those that share a ring count
  /// once.
  Index plane_bytes(Role role) const {
    Index bytes = 0;
    for (const ArraySpec& array : arrays) {
      const Index present = array.planes.value_or(owned()).clipped(owned()).size();
      bytes += array.role == role && !array.shares_ring_of
                   ? array.plane_bytes * present / owned().size()
                   : 0;
    }
    return bytes;
  }

  Index plane_bytes() const {
    return plane_bytes(Role::state) + plane_bytes(Role::temporary) + plane_bytes(Role::read_only);
  }
};

}  // namespace spillway
