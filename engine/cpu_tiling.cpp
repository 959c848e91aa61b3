#include "engine/cpu_tiling.hpp"

#include <cmath>

namespace spillway {
namespace {

/// As many planes as stay in half the cache, if that is enough to be of use.
Index planes_in_cache(const Workload& workload, CpuResources cpu) {
  const Index planes = cpu.cache_bytes / 2 / workload.plane_bytes();
  return planes >= 8 * workload.step.reach ? planes : 0;
}

/// For planes too large for the cache: few enough to keep temporary arrays small beside the grid.
Index thin_slab(const Workload& workload) {
  const Index planes = workload.owned().size();
  if (workload.plane_bytes(Role::temporary) == 0) {
    return std::clamp<Index>(planes, 1, 64 * workload.step.reach);
  }
  return workload.fused ? std::clamp<Index>(planes / 5, 32, 128)
                        : std::clamp<Index>(planes / 32, 1, 16);
}

/// The rows of a band, and as many planes, that stay in a thread's caches. It is 0 where bands are
/// not needed, or would lean too far to gain. A fused stage keeps its own steps in the cache.
Index band_side(const Workload& workload, CpuResources cpu) {
  const StepCost& step = workload.step;
  if (workload.fused || planes_in_cache(workload, cpu) > 0 ||
      workload.rows / cpu.threads < 2 * (2 * step.lag + step.reach)) {
    return 0;
  }
  const Index row_bytes = std::max<Index>(workload.plane_bytes() / workload.rows, 1);
  const auto side = static_cast<Index>(std::sqrt(cpu.core_cache_bytes / row_bytes));
  const Index least = 5 * step.lag;
  if (side >= least) {
    return side;
  }
  // The shared cache will do too. But a wide stencil then copies more halo than it saves, unless
  // it must share the memory with a link.
  const bool fits =
      least * least * row_bytes <= cpu.core_cache_bytes + cpu.cache_bytes / cpu.threads;
  return fits && (step.reach == 1 || cpu.beside_gpu) ? least : 0;
}

}  // namespace

CpuTiling cpu_tiling(const Workload& workload, const Lean& lean, std::optional<Index> slab,
                     CpuResources cpu) {
  if (const Index side = band_side(workload, cpu); side > 0) {
    // Planes whose size is a power of two fall into the same cache sets, so a tile has few of them.
    const Index planes = std::min(side, 6 * workload.step.lag);
    return {slab.value_or(planes),
            {workload.rows, std::max(side, 3 * side * side / (4 * planes)), cpu.threads}};
  }
  const Index cached = planes_in_cache(workload, cpu);
  return {slab.value_or(cached >= workload.owned().size()
                            ? workload.domain(lean).size() + lean.depth()
                            : std::max(cached - lean.depth(), thin_slab(workload)))};
}

Index stages_worth_a_pass(const Workload& workload, CpuResources cpu) {
  const Index cached = planes_in_cache(workload, cpu);
  if (cached >= workload.owned().size()) {
    return 256;
  }
  if (cached > 0) {
    return std::min<Index>(cached / 2 / workload.step.lag, 32);
  }
  return band_side(workload, cpu) > 0 ? 8 : 2;
}

}  // namespace spillway
