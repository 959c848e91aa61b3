#include "engine/plan.hpp"

#include "engine/device.hpp"

namespace spillway {

Schedule schedule_of(const Workload& workload, const Plan& plan, const Lean& lean) {
  // Smaller pieces leave more of the GPU's memory for the slabs themselves.
  const Index pieces = plan.memory == MemoryMode::staged ? 4 : 1;
  return {.domain = workload.domain(lean),
          .ghosts_below = workload.ghosts_below(),
          .ghosts_above = workload.ghosts_above(),
          .lean = lean,
          .slab = plan.slab,
          .piece = ceil_div(plan.slab, pieces)};
}

Schedule schedule_of(const Workload& workload, const Plan& plan) {
  return schedule_of(workload, plan, workload.lean(plan.steps_per_pass));
}

bool can_overlap(const Workload& workload, const Plan& plan, Index fetched) {
  return fetched >= schedule_of(workload, plan).lean.depth() + slabs_in_flight * plan.slab;
}

Placement place(const Workload& workload, const Plan& plan, const ArraySpec& array) {
  const Schedule deepest = schedule_of(workload, plan);
  Placement placement{.planes = array.planes.value_or(deepest.domain).clipped(deepest.domain)};
  const Index all = placement.planes.size();
  const Index in_flight = std::min(all, deepest.planes_in_flight());
  if (array.role == Role::temporary) {
    const Index cpu_most = std::min(all, plan.cpu_planes);
    placement.ring =
        plan.uploads_seam ? in_flight : std::min(all, deepest.lean.depth() + plan.slab);
    placement.cpu_ring = std::min(cpu_most, deepest.lean.depth() + plan.cpu_slab);
    placement.cpu_seam = std::min(cpu_most, deepest.lean.seam());
    if (placement.cpu_ring + placement.cpu_seam >= cpu_most) {
      placement.cpu_ring = 0;
      placement.cpu_seam = cpu_most;
    }
    return placement;
  }
  (plan.scratch ? placement.file : placement.home) = all;
  if (plan.scratch) {
    const Index queued = std::min(all, slabs_beside_file * plan.slab);
    placement.inbox = std::clamp(array.planes ? 0 : plan.least_inbox, queued, all);
    placement.outbox = array.role == Role::state ? queued : 0;
  }
  if (plan.memory == MemoryMode::staged || plan.scratch) {
    placement.ring = array.shares_ring_of ? 0 : in_flight;
  } else if (plan.memory == MemoryMode::managed) {
    placement.window = plan.stays ? all : in_flight;
  }
  return placement;
}

Index transfer_buffer_bytes(const Workload& workload, const Plan& plan) {
  constexpr Index worthwhile_copy = Index{64} << 20;
  Index bytes = 0;
  if (plan.memory == MemoryMode::device || plan.scratch ||
      (plan.memory == MemoryMode::managed && workload.portion.count > 1)) {
    const Index most = std::min(workload.owned().size(),
                                plan.scratch ? slabs_beside_file * plan.slab : workload.planes);
    for (const ArraySpec& array : workload.arrays) {
      const Index planes = std::clamp<Index>(worthwhile_copy / array.plane_bytes, 1, most);
      bytes = std::max(bytes, planes * array.plane_bytes);
    }
  }
  return bytes;
}

Footprint footprint(const Workload& workload, const Plan& plan) {
  const Index beside_grid = workload.tables.size() + record_sides(workload, plan) *
                                                         workload.record_bytes(plan.steps_per_pass);
  Footprint total{beside_grid +
                  std::min(workload.portion.count, 2) * transfer_buffer_bytes(workload, plan)};
  Index& device_bytes = plan.memory == MemoryMode::host ? total.host_bytes : total.gpu_bytes;
  Index& home_bytes = plan.memory == MemoryMode::device ? total.gpu_bytes : total.host_bytes;
  device_bytes += plan.memory == MemoryMode::host ? 0 : beside_grid;
  for (const ArraySpec& array : workload.arrays) {
    const Placement placement = place(workload, plan, array);
    home_bytes += placement.home * array.plane_bytes;
    device_bytes += placement.ring * array.plane_bytes;
    total.host_bytes +=
        (placement.cpu_ring + placement.cpu_seam + placement.inbox + placement.outbox) *
        array.plane_bytes;
    total.file_bytes += placement.file * array.plane_bytes;
    if (placement.window > 0) {
      // The window is made of whole blocks, and may straddle one more.
      const Index blocks = ceil_div(placement.window * array.plane_bytes, managed_block_bytes);
      const Index window =
          (blocks + (placement.window < placement.home ? 1 : 0)) * managed_block_bytes;
      device_bytes += window;
      total.lingering_bytes += std::max<Index>(
          round_up(placement.home * array.plane_bytes, managed_block_bytes) - window, 0);
    }
  }
  return total;
}

}  // namespace spillway
