#include "engine/planner.hpp"

#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

namespace spillway {
namespace {

constexpr double launch_seconds = 4e-6;    // The gap between two kernels, and the first one's tail.
constexpr double pass_seconds = 100e-6;    // Draining the streams and starting them again.
constexpr double kernel_efficiency = 0.9;  // Of a plain copy.
constexpr double link_efficiency = 0.92;   // Beside kernels, of its rate beside none.
constexpr double fused_stage_cost = 1.6;   // In single steps.
constexpr double disk_latency = 1e-3;
constexpr Index deepest_chosen_pass = 512;  // For the link; a disk may need any depth.
constexpr Index usual_record_bytes = Index{256} << 20;

double real(Index count) {
  return static_cast<double>(count);
}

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

/// The slab that makes a pass one tile.
Index whole_slab(const Workload& workload, Index steps) {
  const Lean lean = workload.lean(steps);
  return workload.domain(lean).size() + lean.depth();
}

Index steps_to_plan(const Workload& workload, Index steps, const PlanOverrides& overrides) {
  return overrides.steps_per_pass ? steps : std::min(steps, workload.longest_pass.value_or(steps));
}

std::vector<MemoryMode> memory_modes(const PlanOverrides& overrides) {
  if (overrides.memory) {
    return {*overrides.memory};
  }
  if (overrides.cpu_share.value_or(0) > 0 || overrides.scratch) {
    return {MemoryMode::staged};
  }
  return {MemoryMode::device, MemoryMode::staged};
}

/// Two things at once take as long as the slower, and a little more where they are nearly even,
/// since each then sometimes waits for the other.
double side_by_side(double first_seconds, double second_seconds) {
  const auto [shorter, longer] = std::minmax(first_seconds, second_seconds);
  return longer * (1 + 0.03 * std::pow(shorter / longer, 16));
}

double predicted_seconds(const Workload& workload, const Plan& plan, Index steps,
                         const Rates& rates) {
  const Index length = next_pass_steps(workload, plan.steps_per_pass, steps);
  const Lean lean = workload.lean(length);
  const double domain = real(workload.domain(lean).size());
  const double owned = real(workload.owned().size());
  const double planes = (domain + owned) / 2;  // Ghosts shrink.
  const double slab = std::min(real(plan.slab), domain);
  const double plane_seconds = (workload.steps_per_stage > 1 ? fused_stage_cost : 1) *
                               real(workload.step.plane_bytes) / (kernel_efficiency * rates.device);
  const double launches = plan.slab >= whole_slab(workload, length) ? 1 : 1 + planes / slab;
  // Each launch reads `reach` planes of the field at either end that it does not write; a fused one
  // also updates them.
  const double per_launch =
      real(workload.step.sweeps) * launch_seconds +
      real(workload.step.reach) * plane_seconds * (workload.steps_per_stage > 1 ? 1.25 : 0.5);
  // Records cut some fused stages short, but seldom as many as they may. Copying a result home
  // costs about as much as a step.
  const double usual_steps =
      real(round_up(length, workload.step_multiple) / workload.steps_per_stage);
  double seconds = usual_steps * (planes * plane_seconds + launches * per_launch);

  const double down = real(workload.plane_bytes(Role::state));
  const double up = down + real(workload.plane_bytes(Role::read_only));
  if (plan.memory == MemoryMode::staged || plan.memory == MemoryMode::managed || plan.scratch) {
    const double lone_rate = plan.scratch ? rates.disk : rates.lone_link;
    seconds += domain * (up + down) / rates.device;
    // The first tiles and the last lean out of the grid, and have too little work to hide theirs.
    const double exposed = plan.overlaps ? real(length) / real(steps) : 1;
    const double ramp = exposed * std::min(real(lean.last.lag), domain) / 2;
    for (const double link_seconds : {up / lone_rate, down / lone_rate}) {
      seconds += ramp * link_seconds * std::min(link_seconds / (usual_steps * plane_seconds), 1.0);
    }
    // Nothing hides the first upload and the last download.
    const double crossing =
        plan.scratch ? (up + down) / rates.disk + disk_latency / slab
                     : (down / rates.link + (up - down) / rates.lone_link) / link_efficiency;
    seconds = side_by_side(seconds, (domain - exposed * slab) * crossing) +
              exposed * slab * (up + down) / lone_rate;
  }
  // Nothing hides the filling of ghosts.
  const double ghost_bytes = (domain - owned) * down;
  seconds += (workload.portion.count > 1 ? ghost_bytes / rates.network : 0) +
             (plan.scratch ? 2 * ghost_bytes / rates.disk : 0);
  return (seconds + pass_seconds) * real(ceil_div(steps, length));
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
  for (const MemoryMode memory : memory_modes(overrides)) {
    for (const Index length : pass_lengths(workload, steps, overrides, deepest,
                                           std::max(usual_record_bytes, budget.gpu_bytes / 16))) {
      Plan plan{.memory = memory,
                .prefetch = overrides.prefetch,
                .scratch = overrides.scratch,
                .steps_per_pass = length};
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
  return workload.steps_per_stage > 1 ? std::clamp<Index>(planes / 5, 32, 128)
                                      : std::clamp<Index>(planes / 32, 1, 16);
}

void add_cpu_share(const Workload& workload, const PlanOverrides& overrides, Budget budget,
                   CpuResources cpu, Plan& plan) {
  const bool automatic = !overrides.cpu_share;
  if (plan.memory == MemoryMode::device || plan.scratch || overrides.cpu_share == 0.0 ||
      (automatic && cpu.threads < 1)) {
    return;
  }
  const Schedule deepest = schedule_of(workload, plan);
  plan.cpu_share = overrides.cpu_share;
  plan.cpu_threads = std::max(cpu.threads, 1);
  plan.cpu_slab = overrides.slab.value_or(
      std::max(planes_in_cache(workload, cpu) - deepest.lean.depth(), thin_slab(workload)));
  plan.cpu_planes = deepest.domain.size();
  Plan uploading = plan;
  uploading.uploads_seam = true;
  plan.uploads_seam = footprint(workload, uploading).gpu_bytes <= budget.gpu_bytes;
  if (automatic) {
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

}  // namespace

Plan plan_for_cpu(const Workload& workload, Index steps, const PlanOverrides& overrides,
                  CpuResources cpu) {
  const Index cached = planes_in_cache(workload, cpu);
  const bool all_cached = cached >= workload.owned().size();
  Index depth = 2;
  if (all_cached) {
    depth = 256;
  } else if (cached > 0) {
    depth = std::min<Index>(cached / 2 / workload.step.lag, 32);
  }
  if (workload.ghosts_below() || workload.ghosts_above()) {
    depth =
        std::min(depth, workload.owned().size() / 8 / workload.step.reach);  // Ghosts repeat work.
  }
  depth = std::min(depth * workload.steps_per_stage,
                   workload.longest_pass.value_or(deepest_chosen_pass));
  depth = round_up(std::max<Index>(depth, 1), workload.step_multiple);

  Plan plan{.steps_per_pass = pass_lengths(workload, steps, overrides, depth).back(),
            .cpu_threads = cpu.threads};
  const Index lean = schedule_of(workload, plan).lean.depth();
  plan.slab = overrides.slab.value_or(all_cached ? whole_slab(workload, plan.steps_per_pass)
                                                 : std::max(cached - lean, thin_slab(workload)));
  return plan;
}

Rates guessed_rates(CpuResources cpu) {
  constexpr double bytes_per_thread_second = 8e9;
  return {.device = bytes_per_thread_second * cpu.threads};
}

std::optional<Plan> fastest_plan(const Workload& workload, Index steps,
                                 const PlanOverrides& overrides, Budget budget, const Rates& rates,
                                 CpuResources cpu) {
  steps = steps_to_plan(workload, steps, overrides);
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
      // An automatic share begins with the second pass.
      if (overrides.cpu_share || steps > plan.steps_per_pass || workload.longest_pass) {
        add_cpu_share(workload, overrides, budget, cpu, plan);
      }
      return plan;
    }
  }
  return std::nullopt;
}

double step_seconds(const Workload& workload, const Plan& plan, Index steps, const Rates& rates) {
  const Index planned = std::max<Index>(steps_to_plan(workload, steps, {}), 1);
  return predicted_seconds(workload, plan, planned, rates) / real(planned);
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
  for (const MemoryMode memory : memory_modes(overrides)) {
    const Plan thinnest{.memory = memory,
                        .scratch = overrides.scratch,
                        .slab = overrides.slab.value_or(1),
                        .steps_per_pass = pass_lengths(workload, steps, overrides, 1).front()};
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
