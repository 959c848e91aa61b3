#pragma once

#include "core/layout.hpp"
#include "engine/kernel_queue.hpp"
#include "kernels/items.hpp"

namespace spillway {

/// The two arrays of a field whose next level depends on the present one alone. Steps alternate
/// between them, and only `home` lasts from pass to pass.
struct OneLevel {
  ArrayId home;
  ArrayId scratch;

  OneLevel(Workload& workload, Index plane_bytes)
      : home(workload.add({Role::state, plane_bytes})),
        scratch(workload.add({Role::temporary, plane_bytes})) {
    workload.stage_multiple = 2;
  }

  ArrayId after(Index steps) const { return steps % 2 == 0 ? home : scratch; }

  /// The spare stage of a pass with an odd number of steps.
  void copy_home(Range planes, KernelQueue& queue) const {
    queue.launch(PlaneCopy{planes, queue.read<PlaneCopy::Word>(scratch, planes),
                           queue.write<PlaneCopy::Word>(home, planes)});
  }
};

}  // namespace spillway
