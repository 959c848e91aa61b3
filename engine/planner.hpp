#pragma once

#include <limits>

#include "engine/cost_model.hpp"
#include "engine/cpu_tiling.hpp"

namespace spillway {

/// What the user has decided; the planner decides the rest.
struct PlanOverrides {
  std::optional<MemoryMode> memory;
  bool prefetch = true;
  std::optional<Index> slab;
  std::optional<Index> steps_per_pass;
  std::optional<double> cpu_share;
  std::optional<std::filesystem::path> scratch;

  PlanOverrides on_host() const {
    PlanOverrides changed = *this;
    changed.memory = MemoryMode::host;
    return changed;
  }
};

inline constexpr Index max_steps_per_pass = 4096;

/// What a plan's Footprint may be.
struct Budget {
  Index gpu_bytes = 0;
  Index host_bytes = std::numeric_limits<Index>::max();  ///< Only a grid in files can adapt to it.
};

/// Tiles for a grid in host memory and no GPU, sized for the cache.
Plan plan_for_cpu(const Workload& workload, Index steps, const PlanOverrides& overrides,
                  CpuResources cpu);

/// The plan within `budget` that the cost model finds fastest, if any fits.
/// Unless the user has chosen a mode, it is `device` or `staged`.
std::optional<Plan> fastest_plan(const Workload& workload, Index steps,
                                 const PlanOverrides& overrides, Budget budget, const Rates& rates,
                                 CpuResources cpu);

/// What the same model expects of a plan for a GPU, in a run of so many steps.
double step_seconds(const Workload& workload, const Plan& plan, Index steps, const Rates& rates);
double resident_step_seconds(const Workload& workload, const Rates& rates);

/// That of the thinnest plan, which needs the least budget.
Footprint least_footprint(const Workload& workload, Index steps, const PlanOverrides& overrides);

/// The length of the next pass when `remaining` steps lie before one must end. Passes are made
/// equally long, since a short last one could not hide its transfers.
Index next_pass_steps(const Workload& workload, Index steps_per_pass, Index remaining);

}  // namespace spillway
