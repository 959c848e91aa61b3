#include "engine/cost_model.hpp"

#include <cmath>

namespace spillway {
namespace {

constexpr double launch_seconds = 4e-6;    // The gap between two kernels, and the first one's tail.
constexpr double pass_seconds = 100e-6;    // Draining the streams and starting them again.
constexpr double kernel_efficiency = 0.9;  // Of a plain copy.
constexpr double link_efficiency = 0.92;   // Beside kernels, of its rate beside none.
constexpr double disk_latency = 1e-3;

double real(Index count) {
  return static_cast<double>(count);
}

/// Two things at once take as long as the slower, and a little more where they are nearly even,
/// since each then sometimes waits for the other.
double side_by_side(double first_seconds, double second_seconds) {
  const auto [shorter, longer] = std::minmax(first_seconds, second_seconds);
  return longer * (1 + 0.03 * std::pow(shorter / longer, 16));
}

/// A launch reads `reach` planes at either end that it does not write, and a fused one also updates
/// them. While planes stream it starts later, behind a busy link, and its last blocks leave more of
/// the GPU idle.
double seconds_to_launch(const Workload& workload, double plane_seconds, bool streams) {
  constexpr double slab_seconds = 10e-6;
  constexpr double fused_slab_seconds = 45e-6;
  const bool fused = workload.fused;
  const double gap = streams ? (fused ? fused_slab_seconds : slab_seconds) : launch_seconds;
  return real(workload.step.sweeps) * gap +
         real(workload.step.reach) * plane_seconds * (fused ? 1.25 : 0.5);
}

/// For one step's part of a check. Its sums leave most of the GPU idle in a thin slab.
double seconds_to_check(const Workload& workload, double planes, double launches,
                        const Rates& rates) {
  constexpr double sum_seconds = 60e-6;
  return (planes * real(workload.check.plane_bytes) / (kernel_efficiency * rates.device) +
          launches * real(workload.check.sweeps) * sum_seconds) /
         real(workload.longest_pass.value_or(1));
}

/// Migration has one rate, whichever way is busy. Page faults are taken to reach half of it.
Rates rates_for(const Plan& plan, Rates rates) {
  constexpr double guessed_migration = 10e9;
  if (plan.memory == MemoryMode::managed) {
    rates.link = rates.lone_link =
        rates.migration.value_or(guessed_migration) / (plan.prefetch ? 1 : 2);
  }
  return rates;
}

}  // namespace

double PassCost::saving(double share, double seam) const {
  const double shared = std::max(kernel_seconds * (1 - share), link_seconds * (1 - share + seam));
  return (std::max(kernel_seconds, link_seconds) - shared) / seconds;
}

PassCost pass_cost(const Workload& workload, const Plan& plan, Index length, Index steps,
                   const Rates& ceilings) {
  const Rates rates = rates_for(plan, ceilings);
  const Lean lean = workload.lean(length);
  const double domain = real(workload.domain(lean).size());
  const double owned = real(workload.owned().size());
  const double planes = (domain + owned) / 2;  // Ghosts shrink.
  const double slab = std::min(real(plan.slab), domain);
  const double plane_seconds =
      workload.step.effort * real(workload.step.plane_bytes) / (kernel_efficiency * rates.device);
  const double launches = plan.slab >= whole_slab(workload, length) ? 1 : 1 + planes / slab;
  const bool streams = plan.memory == MemoryMode::staged || plan.scratch ||
                       (plan.memory == MemoryMode::managed && !plan.stays);
  const double per_launch = seconds_to_launch(workload, plane_seconds, streams);
  // Records cut some fused stages short, but seldom as many as they may. Copying a result home
  // costs about as much as a step.
  const double usual_steps =
      real(round_up(length, workload.step_multiple) / workload.steps_per_stage);
  double seconds = usual_steps * (planes * plane_seconds + launches * per_launch) +
                   real(length) * seconds_to_check(workload, planes, launches, rates);

  const double down = real(workload.plane_bytes(Role::state));
  const double up = down + real(workload.plane_bytes(Role::read_only));
  PassCost cost{.kernel_seconds = seconds};
  if (plan.memory == MemoryMode::mapped) {
    seconds += usual_steps * planes * real(workload.step.plane_bytes) / (2 * rates.link);
    cost.kernel_seconds = seconds;  // They read across the link themselves.
  } else if (streams) {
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
    cost = {.kernel_seconds = seconds, .link_seconds = domain * crossing};
    seconds = side_by_side(seconds, (domain - exposed * slab) * crossing) +
              exposed * slab * (up + down) / lone_rate;
  }
  // Nothing hides the filling of ghosts.
  const double ghost_bytes = (domain - owned) * down;
  seconds += (workload.portion.count > 1 ? ghost_bytes / rates.network : 0) +
             (plan.scratch ? 2 * ghost_bytes / rates.disk : 0);
  cost.seconds = seconds + pass_seconds;
  return cost;
}

double seam_cost(const Workload& workload, const Lean& lean) {
  const double all = real(workload.plane_bytes());
  const double with_homes = all - real(workload.plane_bytes(Role::temporary));
  return (real(lean.seam()) * all / with_homes - real(lean.last.rise) / 2) /
         real(workload.domain(lean).size());
}

Index whole_slab(const Workload& workload, Index steps) {
  const Lean lean = workload.lean(steps);
  return workload.domain(lean).size() + lean.depth();
}

Rates guessed_rates(int threads) {
  constexpr double bytes_per_thread_second = 8e9;
  return {.device = bytes_per_thread_second * threads};
}

double guessed_cpu_step_seconds(const Workload& workload, int threads) {
  constexpr double fused_gain = 1.3;
  return real(workload.owned().size() * workload.step.plane_bytes) / guessed_rates(threads).device /
         (workload.fused ? fused_gain : 1);
}

}  // namespace spillway
