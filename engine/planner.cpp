#include "engine/planner.hpp"

#include <bit>
#include <limits>

#include "engine/balancer.hpp"

namespace spillway {
namespace {

constexpr Index deepest_chosen_pass = 512;  // For the link; a disk may need any depth.
constexpr Index usual_record_bytes = Index{256} << 20;

/// 1, 2, ... 16, 18, 20, ... 32, 36, ... times `unit`, ending with `most` itself.
std::vector<Index> ladder(Index unit, Index most) {
  std::vector<Index> rungs;
  for (std::uint64_t rung = 1; static_cast<Index>(rung) * unit < most;
       rung += std::max<std::uint64_t>(std::bit_floor(rung) / 8, 1)) {
    rungs.push_back(static_cast<Index>(rung) * unit);
  }
  rungs.push_back(most);
  return rungs;
}

/// With one that leaves room for the records of two passes.
std::vector<Index> slabs_up_to(Index widest) {
  std::vector<Index> slabs = ladder(1, widest - 1);
  slabs.push_back(widest);
  return slabs;
}

/// Ascending. Records may shorten a pass, but not to less than one step.
std::vector<Index> pass_lengths(const Workload& workload, Index steps,
                                const PlanOverrides& overrides, Index deepest,
                                Index record_allowance = usual_record_bytes) {
  Index all_steps = std::clamp<Index>(steps, 1, max_steps_per_pass);
  while (all_steps > 1 && !workload.allows_pass(all_steps)) {
    --all_steps;
  }
  if (overrides.steps_per_pass) {
    return {std::min(*overrides.steps_per_pass, all_steps)};
  }
  std::vector<Index> lengths = ladder(workload.step_multiple, std::min(all_steps, deepest));
  std::erase_if(lengths, [&](Index length) {
    return length == 1 || workload.record_bytes(length) > record_allowance;
  });
  lengths.insert(lengths.begin(), 1);
  return lengths;
}

Index steps_to_plan(const Workload& workload, Index steps, const PlanOverrides& overrides) {
  return overrides.steps_per_pass ? steps : std::min(steps, workload.longest_pass.value_or(steps));
}

/// A plan for each place where the grid may live.
std::vector<Plan> memory_modes(const PlanOverrides& overrides) {
  Plan plan{.memory = overrides.memory.value_or(MemoryMode::staged),
            .prefetch = overrides.prefetch,
            .scratch = overrides.scratch};
  Plan resident = plan;
  if (plan.memory == MemoryMode::managed) {
    resident.stays = true;
  } else if (!overrides.memory && overrides.cpu_share.value_or(0) == 0 && !overrides.scratch) {
    resident.memory = MemoryMode::device;
  } else {
    return {plan};
  }
  return {resident, plan};
}

double predicted_seconds(const Workload& workload, const Plan& plan, Index steps,
                         const Rates& rates) {
  const Index length = next_pass_steps(workload, plan.steps_per_pass, steps);
  return pass_cost(workload, plan, length, steps, rates).seconds *
         static_cast<double>(ceil_div(steps, length));
}

void allow_overlap(const Workload& workload, Index steps, const PlanOverrides& overrides,
                   Budget budget, Plan& plan) {
  // Ghosts are filled between passes, and a CPU share that is asked for begins at the pass's start.
  plan.overlaps = plan.memory == MemoryMode::staged && !plan.scratch && !workload.ghosts_below() &&
                  !workload.ghosts_above() && overrides.cpu_share.value_or(0) == 0 &&
                  steps > plan.steps_per_pass && can_overlap(workload, plan, workload.planes);
  plan.overlaps = plan.overlaps && footprint(workload, plan).gpu_bytes <= budget.gpu_bytes;
}

/// From 0, for which it need not hold, up to `most`.
template <class Holds>
Index largest_that(const Holds& holds, Index most) {
  Index largest = 0;
  for (Index too_large = most + 1; too_large - largest > 1;) {
    const Index middle = (largest + too_large) / 2;
    (holds(middle) ? largest : too_large) = middle;
  }
  return largest;
}

/// Every plan worth a look, those that are preferred at equal speed first.
std::vector<Plan> candidates(const Workload& workload, Index steps, const PlanOverrides& overrides,
                             Budget budget) {
  const Index deepest = overrides.scratch ? max_steps_per_pass : deepest_chosen_pass;
  std::vector<Plan> plans;
  for (Plan plan : memory_modes(overrides)) {
    for (const Index length : pass_lengths(workload, steps, overrides, deepest,
                                           std::max(usual_record_bytes, budget.gpu_bytes / 16))) {
      plan.steps_per_pass = length;
      const auto fits = [&](Index slab) {
        plan.slab = slab;
        plan.overlaps = false;
        const Footprint needed = footprint(workload, plan);
        return needed.gpu_bytes <= budget.gpu_bytes && needed.host_bytes <= budget.host_bytes;
      };
      Index widest = largest_that(fits, whole_slab(workload, length));
      if (overrides.cpu_share.value_or(0) > 0) {
        // The GPU works beside the CPU only on tiles that end below the seam.
        widest = std::min(widest, ceil_div(workload.owned().size(), 8));
      }
      for (const Index slab : overrides.slab ? std::vector{*overrides.slab} : slabs_up_to(widest)) {
        if (slab > 0 && fits(slab)) {
          allow_overlap(workload, steps, overrides, budget, plan);
          plans.push_back(plan);
        }
      }
    }
  }
  return plans;
}

/// Gives a grid in files as much of the host's budget as its strips need to suit a disk.
void make_room_for_strips(const Workload& workload, Budget budget, Plan& plan) {
  constexpr Index strip_bytes = Index{256} << 10;  // Longer ones cost more to allocate.
  if (!plan.scratch || !workload.loads_by_rows) {
    return;
  }
  const Index plane_bytes =
      std::ranges::max(workload.arrays, {}, &ArraySpec::plane_bytes).plane_bytes;
  const auto fits = [&](Index planes) {
    plan.least_inbox = planes;
    return footprint(workload, plan).host_bytes <= budget.host_bytes;
  };
  plan.least_inbox = largest_that(
      fits, ceil_div(workload.owned().size() * std::min(strip_bytes, plane_bytes), plane_bytes));
}

/// The share that the CPU should first try, or 0 if a run of so many steps would gain too little to
/// repay the passes that it takes to find the right one.
double trial_share(const Workload& workload, const Plan& plan, Index steps, const Rates& rates,
                   int threads) {
  constexpr Index least_passes = 5;
  constexpr double least_saving = 0.005;
  constexpr double caution = 2.5;  // A late CPU stalls the GPU, and its rate is only a guess.
  const Index length = next_pass_steps(workload, plan.steps_per_pass, steps);
  const Index passes = ceil_div(steps, length);
  const PassCost alone = pass_cost(workload, plan, length, steps, rates);
  // A link may lose this while the CPU uses the same memory. The balancer measures what it does.
  constexpr double link_drag = 0.1;
  const double seam = seam_cost(workload, workload.lean(length));
  const double share = balanced_share(
      alone.seconds, static_cast<double>(length) * guessed_cpu_step_seconds(workload, threads));
  const double saving = alone.saving(share / caution, seam + link_drag / caution) +
                        static_cast<double>(passes - 2) * alone.saving(share, seam + link_drag);
  return passes >= least_passes && saving > least_saving * static_cast<double>(passes)
             ? share / caution
             : 0;
}

void add_cpu_share(const Workload& workload, const PlanOverrides& overrides, Budget budget,
                   CpuResources cpu, Plan& plan) {
  const Schedule deepest = schedule_of(workload, plan);
  const CpuTiling tiling = cpu_tiling(workload, deepest.lean, overrides.slab, cpu);
  plan.cpu_share = overrides.cpu_share;
  plan.cpu_threads = cpu.threads;
  plan.cpu_slab = tiling.slab;
  plan.cpu_banding = tiling.banding;
  plan.cpu_planes = deepest.domain.size();
  Plan uploading = plan;
  uploading.uploads_seam = true;
  plan.uploads_seam = footprint(workload, uploading).gpu_bytes <= budget.gpu_bytes;
  if (!overrides.cpu_share) {
    // The CPU gets no more planes than keep its ring and seam within a small part of the grid.
    const Index allowance =
        workload.owned().size() * workload.plane_bytes(Role::state) / 14 + (1 << 28);
    const Index affordable = allowance / std::max<Index>(workload.plane_bytes(Role::temporary), 1);
    plan.cpu_slab =
        overrides.slab ? plan.cpu_slab : std::min(plan.cpu_slab, 16 * workload.steps_per_stage);
    if (deepest.lean.depth() + deepest.lean.seam() + plan.cpu_slab > affordable) {
      plan.cpu_planes = affordable;
    }
  }
}

void consider_cpu_share(const Workload& workload, Index steps, const PlanOverrides& overrides,
                        Budget budget, const Rates& rates, CpuResources cpu, Plan& plan) {
  if (plan.memory == MemoryMode::device || plan.scratch) {
    return;
  }
  if (!overrides.cpu_share && cpu.threads > 0 && !plan.stays && steps > 0) {
    plan.trial_share = trial_share(workload, plan, steps, rates, cpu.threads);
  }
  if (overrides.cpu_share.value_or(plan.trial_share) > 0) {
    cpu.threads = std::max(cpu.threads, 1);
    add_cpu_share(workload, overrides, budget, cpu, plan);
  }
}

}  // namespace

Plan plan_for_cpu(const Workload& workload, Index steps, const PlanOverrides& overrides,
                  CpuResources cpu) {
  Index depth = stages_worth_a_pass(workload, cpu);
  if (workload.ghosts_below() || workload.ghosts_above()) {
    depth =
        std::min(depth, workload.owned().size() / 8 / workload.step.reach);  // Ghosts repeat work.
  }
  depth = std::min(depth * workload.steps_per_stage,
                   workload.longest_pass.value_or(deepest_chosen_pass));
  depth = round_up(std::max<Index>(depth, 1), workload.step_multiple);

  Plan plan{.steps_per_pass = pass_lengths(workload, steps, overrides, depth).back(),
            .cpu_threads = cpu.threads};
  const CpuTiling tiling =
      cpu_tiling(workload, workload.lean(plan.steps_per_pass), overrides.slab, cpu);
  plan.slab = tiling.slab;
  plan.cpu_banding = tiling.banding;
  return plan;
}

std::optional<Plan> fastest_plan(const Workload& workload, Index all_steps,
                                 const PlanOverrides& overrides, Budget budget, const Rates& rates,
                                 CpuResources cpu) {
  const Index steps = steps_to_plan(workload, all_steps, overrides);
  const std::vector<Plan> plans = candidates(workload, steps, overrides, budget);
  const auto seconds = [&](const Plan& plan) {
    return predicted_seconds(workload, plan, std::max<Index>(steps, 1), rates);
  };
  double fastest = std::numeric_limits<double>::infinity();
  for (const Plan& plan : plans) {
    fastest = std::min(fastest, seconds(plan));
  }
  // Shorter passes answer sooner and take less memory, so they win near ties.
  constexpr double near_tie = 1.004;
  for (Plan plan : plans) {
    if (seconds(plan) <= near_tie * fastest) {
      consider_cpu_share(workload, all_steps, overrides, budget, rates, cpu, plan);
      make_room_for_strips(workload, budget, plan);
      return plan;
    }
  }
  return std::nullopt;
}

double step_seconds(const Workload& workload, const Plan& plan, Index steps, const Rates& rates) {
  const Index planned = std::max<Index>(steps_to_plan(workload, steps, {}), 1);
  return predicted_seconds(workload, plan, planned, rates) / static_cast<double>(planned);
}

double resident_step_seconds(const Workload& workload, const Rates& rates) {
  const Index steps =
      std::min(deepest_chosen_pass, workload.longest_pass.value_or(deepest_chosen_pass));
  const Plan resident{
      .memory = MemoryMode::device, .slab = whole_slab(workload, steps), .steps_per_pass = steps};
  return step_seconds(workload, resident, steps, rates);
}

Footprint least_footprint(const Workload& workload, Index steps, const PlanOverrides& overrides) {
  Footprint least{.gpu_bytes = std::numeric_limits<Index>::max()};
  for (Plan thinnest : memory_modes(overrides)) {
    thinnest.slab = overrides.slab.value_or(1);
    thinnest.steps_per_pass = pass_lengths(workload, steps, overrides, 1).front();
    least = std::ranges::min(least, footprint(workload, thinnest), {}, &Footprint::gpu_bytes);
  }
  return least;
}

Index next_pass_steps(const Workload& workload, Index steps_per_pass, Index remaining) {
  if (remaining <= steps_per_pass) {
    return remaining;
  }
  const Index even_length = ceil_div(remaining, ceil_div(remaining, steps_per_pass));
  return std::min(steps_per_pass, round_up(even_length, workload.step_multiple));
}

}  // namespace spillway
