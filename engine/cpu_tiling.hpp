#pragma once

#include "engine/bands.hpp"
#include "engine/workload.hpp"

namespace spillway {

struct CpuResources {
  int threads = 1;        ///< Beside a GPU, 0 is possible.
  Index cache_bytes = 0;  ///< Of the last level, which they share.
  Index core_cache_bytes = 0;
  bool beside_gpu = false;
};

/// The CPU's tiles suit its caches, whatever the GPU's are.
struct CpuTiling {
  Index slab;
  Banding banding;
};

/// For a pass with that lean. The user may have chosen the `slab`.
CpuTiling cpu_tiling(const Workload& workload, const Lean& lean, std::optional<Index> slab,
                     CpuResources cpu);

/// The turns through a step's stages, beyond which a longer pass would save the CPU little.
Index stages_worth_a_pass(const Workload& workload, CpuResources cpu);

}  // namespace spillway
