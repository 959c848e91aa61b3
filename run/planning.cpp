#include "run/planning.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "engine/host_memory.hpp"
#include "run/survey/batch_planning.hpp"
#include "run/workload.hpp"

namespace spillway {

Planning::Planning(Problem& problem, const Machine& machine, Job& job)
    : problem_(problem),
      workload_(problem.workload),
      machine_(machine),
      job_(job),
      budgets_(problem, job.gpu.get(), machine.assumed_neighbours, job.notes) {}

void Planning::choose_processor(Purpose purpose, const std::string& why_no_gpu) {
  const RunSettings& run = problem_.run;
  const std::optional<Index> assumed = run.gpu_memory ? run.gpu_memory : machine_.assumed_gpu_bytes;
  if (job_.gpu) {
    gpu_bytes_ = budgets_.whole_gpu_bytes();
    job_.device_name = job_.gpu->info().name;
    driving_threads_ = job_.gpu->info().driving_threads;
  } else if (job_.backend != Backend::cpu && purpose == Purpose::plan && assumed) {
    gpu_bytes_ = assumed;
    job_.device_name = "a GPU with " + format_bytes(*assumed) + " to spare";
  } else {
    if (job_.backend != Backend::cpu) {
      fall_back_to_cpu(why_no_gpu);
    }
    job_.device_name = job_.host->info().name;
  }
}

void Planning::fall_back_to_cpu(const std::string& why) {
  if (problem_.run.backend) {
    problem_.deck.root()["run"]["backend"].refuse(fmt::format(
        R"("{}" is not available: {}; use "cpu" or "auto")", name_of(job_.backend), why));
  }
  if (problem_.run.gpu_memory) {
    plan_for(problem_.run.overrides, problem_.run.gpu_memory);  // Refuse as a GPU would.
  }
  job_.notes.push_back(fmt::format("no GPU ({}); using the CPU", why));
  job_.backend = Backend::cpu;
}

std::optional<Plan> Planning::plan_with(const Workload& workload, const PlanOverrides& overrides,
                                        std::optional<Index> gpu_bytes) const {
  CpuResources cpu{machine_.threads, machine_.cache_bytes, machine_.own_cache_bytes};
  if (gpu_bytes) {
    cpu.threads = std::clamp(machine_.cores - driving_threads_, 0, machine_.threads);
    cpu.beside_gpu = true;
    return fastest_plan(workload, steps(), overrides, budgets_.with_gpu(*gpu_bytes), rates(), cpu);
  }
  if (!overrides.scratch) {
    return plan_for_cpu(workload, steps(), overrides, cpu);
  }
  return fastest_plan(workload, steps(), overrides.on_host(), {0, budgets_.host_bytes()},
                      guessed_rates(cpu.threads), cpu);
}

Plan Planning::lean_enough(const Workload& workload, const PlanOverrides& overrides,
                           const Plan& plan, Index room) const {
  constexpr Index thinnest_slab = 16;
  if (!plan.cpu_share) {
    return plan;  // An automatic share is given up instead.
  }
  Plan lean = plan;
  Index& cpu_slab = plan.memory == MemoryMode::host ? lean.slab : lean.cpu_slab;
  while (array_bytes(workload, lean) > room) {
    if (lean.uploads_seam) {
      lean.uploads_seam = false;
    } else if (!overrides.slab && cpu_slab > thinnest_slab) {
      cpu_slab = std::max(cpu_slab / 2, thinnest_slab);
    } else if (!overrides.steps_per_pass &&
               lean.steps_per_pass > ceil_div(plan.steps_per_pass, 2)) {
      lean.steps_per_pass = ceil_div(plan.steps_per_pass, 2);
    } else {
      return plan;
    }
  }
  return lean;
}

std::optional<Plan> Planning::survey_plan(const PlanOverrides& overrides,
                                          std::optional<Index> gpu_bytes) const {
  // A gradient can use any memory for more stored states, but other programs need some too.
  const Index most = std::min(budgets_.host_bytes(), budgets_.available_bytes() - (Index{1} << 30));
  const Index usual = problem_.run.host_memory ? most : most / 4 * 3;
  return plan_batches(problem_, job_, overrides,
                      {gpu_bytes.has_value(),
                       machine_.threads,
                       gpu_bytes ? rates() : guessed_rates(machine_.threads),
                       {usual, most},
                       [&](const Workload& workload, const PlanOverrides& own) {
                         return plan_with(workload, own, gpu_bytes);
                       }});
}

Plan Planning::plan_for(const PlanOverrides& overrides, std::optional<Index> gpu_bytes) const {
  if (gpu_bytes && overrides.memory == MemoryMode::device && overrides.cpu_share.value_or(0) > 0) {
    problem_.deck.root()["run"]["cpu_share"].refuse(
        R"(the CPU cannot reach a grid in "device" memory; set it to 0, or run.memory to "staged")");
  }
  const std::optional<Plan> plan = problem_.equation->survey
                                       ? survey_plan(overrides, gpu_bytes)
                                       : plan_with(workload_, overrides, gpu_bytes);
  if (!plan) {
    budgets_.refuse(gpu_bytes ? overrides : overrides.on_host(), gpu_bytes);
  }
  return lean_enough(workload_, overrides, *plan, budgets_.host_bound());
}

bool Planning::may_fuse() const {
  const Index widest = job_.gpu ? job_.gpu->info().fuses_up_to : Index{sizeof(double)};
  return can_fuse(*problem_.equation) && widest > 0 &&
         problem_.run.fusion.value_or(value_bytes(problem_.grid().precision) <= widest);
}

Workload Planning::fused_workload() const {
  return workload_of(*problem_.equation, problem_.recorders, problem_.portion, true);
}

/// Halos must be a small part of a fused tile, and records must leave most stages whole.
bool Planning::suits_fusion() const {
  constexpr Index least_side = 16;
  constexpr Index sample_steps = 1000;
  constexpr Index cells_for_each_probe = Index{1} << 16;
  // A probe's cells are worked out by a single thread, for which a small grid would wait.
  const Index cells_with_probes = Index{1} << (gpu_bytes_ ? 28 : 0);
  const Layout& layout = problem_.equation->stored.layout;
  const bool looks_ahead =
      problem_.equation->phases.front().fused_step.front().sum_within != nullptr;
  const Index probes = looks_ahead ? std::ssize(problem_.equation->receivers.positions) : 0;
  const Index cells = layout.plane_cells() * workload_.owned().size();
  return layout.nx >= least_side && (layout.ny == 1 || layout.ny >= least_side) &&
         workload_.owned().size() >= least_side &&
         most_cuts(*problem_.equation, problem_.recorders, sample_steps) <= sample_steps / 6 &&
         (probes == 0 || cells >= std::max(probes * cells_for_each_probe, cells_with_probes));
}

/// None unless it is asked for, or better than the job's plan so far.
std::optional<Plan> Planning::fused_plan() const {
  if (!may_fuse()) {
    return std::nullopt;
  }
  const Workload fused = fused_workload();
  std::optional<Plan> plan =
      fused.allows_pass(1) ? plan_with(fused, problem_.run.overrides, gpu_bytes_) : std::nullopt;
  if (plan) {
    plan = lean_enough(fused, problem_.run.overrides, *plan, budgets_.host_bytes());
  }
  if (!plan || array_bytes(fused, *plan) > budgets_.host_bytes()) {
    return std::nullopt;
  }
  const auto fits = [&](const Workload& workload, const Plan& its_plan) {
    return array_bytes(workload, its_plan) + budgets_.working_bytes() < budgets_.available_bytes();
  };
  // An automatic share can be given up instead.
  const bool crowds_host = plan->cpu_share && !fits(fused, *plan) && fits(workload_, job_.plan);
  const bool better = gpu_bytes_
                          ? !crowds_host && step_seconds(fused, *plan, steps(), rates()) <
                                                step_seconds(workload_, job_.plan, steps(), rates())
                          : fits(fused, *plan);
  return problem_.run.fusion.value_or(better && suits_fusion()) ? plan : std::nullopt;
}

/// Rates matter only where the link has to be hidden, and measuring takes room and time.
Index Planning::probe_bytes() const {
  if (!job_.gpu || job_.plan.memory == MemoryMode::device || job_.plan.stays ||
      budgets_.host_bytes() < 2 * least_probe_bytes) {
    return 0;
  }
  const Index grid_bytes = workload_.owned().size() * workload_.plane_bytes();
  return std::min({budgets_.with_gpu(*gpu_bytes_).gpu_bytes / 2, grid_bytes / 8, most_probe_bytes});
}

void Planning::choose_tiling() {
  PlanOverrides overrides = problem_.run.overrides;
  job_.plan = plan_for(overrides, gpu_bytes_);
  if (probe_bytes() >= least_probe_bytes) {
    job_.ceilings = measure_rates(*job_.gpu, probe_bytes());
    if (job_.plan.memory == MemoryMode::managed) {
      job_.ceilings->migration = measure_migration(*job_.gpu, 2 * probe_bytes());
    }
    job_.plan = plan_for(overrides, gpu_bytes_);
  }
  const std::optional<Plan> fused = fused_plan();
  const bool all_fuse = problem_.ranks.least(fused ? 1 : 0) == 1;
  if (fused && all_fuse) {
    workload_ = fused_workload();
    job_.plan = *fused;
  }
  if (problem_.equation->survey) {
    return;  // Each rank runs its own shots.
  }
  const Index agreed = problem_.ranks.least(job_.plan.steps_per_pass);
  if (overrides.steps_per_pass && agreed < std::min(*overrides.steps_per_pass, steps())) {
    job_.notes.push_back(problem_.deck.root()["run"]["steps_per_pass"].message(
        fmt::format("the ranks' planes allow only {}; using that", agreed)));
  }
  if (agreed < job_.plan.steps_per_pass) {
    overrides.steps_per_pass = agreed;
    job_.plan = plan_for(overrides, gpu_bytes_);
  }
}

void Planning::note_exposed_link() {
  constexpr double hidden = 0.9;
  constexpr Index long_run = 100'000;
  constexpr Index noticeable_bytes = Index{1} << 30;
  PlanOverrides overrides = problem_.run.overrides;
  const Index grid_bytes = workload_.owned().size() * workload_.plane_bytes();
  if (job_.plan.memory != MemoryMode::staged || overrides.scratch || overrides.slab ||
      overrides.steps_per_pass || problem_.equation->adjoint || grid_bytes < noticeable_bytes) {
    return;
  }
  overrides.cpu_share = 0;
  const auto seconds_within = [&](const Workload& workload, Index gpu_bytes) {
    const std::optional<Plan> plan =
        fastest_plan(workload, long_run, overrides, budgets_.with_gpu(gpu_bytes), rates(), {});
    return plan ? step_seconds(workload, *plan, long_run, rates())
                : std::numeric_limits<double>::infinity();
  };
  // A resident grid's steps would be fused even where this budget makes that no gain.
  const Workload best = may_fuse() && suits_fusion() ? fused_workload() : workload_;
  const double resident = resident_step_seconds(best, rates());
  const double seconds =
      std::min(seconds_within(workload_, *gpu_bytes_), seconds_within(best, *gpu_bytes_));
  Index enough = *gpu_bytes_;
  while (resident < hidden * seconds_within(best, enough) &&
         budgets_.with_gpu(enough).gpu_bytes < 2 * grid_bytes) {
    enough += enough / 8 + 1;
  }
  const bool curable = resident >= hidden * seconds_within(best, enough);
  const Layout& layout = problem_.equation->stored.layout;
  const std::optional<Workload> turned = turned_lengthways(best, std::max(layout.nx, layout.ny));
  const double part = resident / seconds;
  const double turned_part = turned ? resident / seconds_within(*turned, *gpu_bytes_) : 0;
  std::vector<std::string> cures;
  if (curable) {
    cures.push_back(format_bytes_at_least(enough) + " would hide it");
  }
  if (turned_part > part + 0.05) {
    cures.push_back(fmt::format(
        "with the model turned to lay its long side along z and not {}, expect about {:.0f}%",
        axis_names[layout.user_axis[layout.nx >= layout.ny ? 0 : 1]],
        100 * std::min(turned_part, 1.0)));
  }
  if (part < hidden - 0.05 && !cures.empty()) {
    job_.notes.push_back(problem_.deck.root()["run"]["gpu_memory"].message(fmt::format(
        "planes of {} are too wide for {} to hide the link, so expect about {:.0f}% of the "
        "resident rate; {}",
        format_bytes(workload_.plane_bytes()), format_bytes(*gpu_bytes_), 100 * part,
        fmt::join(cures, "; "))));
  }
}

Index Planning::array_bytes(const Workload& workload, const Plan& plan) const {
  const Footprint bytes = footprint(workload, plan);
  // The lead takes a copy of every rank's records, and the others of their own.
  const Index copies = problem_.ranks.leads() ? 2 * workload.portion.count - 1 : 1;
  return bytes.host_bytes + copies * workload.record_bytes(plan.steps_per_pass) +
         (job_.gpu && job_.gpu->info().uses_host_memory ? bytes.gpu_bytes : 0);
}

void Planning::settle_memory(Purpose purpose) {
  const auto short_of = [&](Index more) {
    const Index arrays = array_bytes(workload_, job_.plan) + more;
    return arrays > budgets_.host_bytes() ||
           (purpose == Purpose::run &&
            arrays + budgets_.working_bytes() > budgets_.available_bytes());
  };
  if (!job_.plan.cpu_share && short_of(0)) {
    job_.notes.emplace_back("host memory is short, so the CPU takes no share");
    job_.plan.cpu_share = 0;
    job_.plan.cpu_planes = 0;
    job_.plan.uploads_seam = false;
  }
  budgets_.check_host(array_bytes(workload_, job_.plan));
  const Index records = workload_.portion.count * workload_.record_bytes(job_.plan.steps_per_pass);
  constexpr Index thread_bytes = Index{160} << 20;  // Of address space, for a stack and a heap.
  const Index waiting = std::max(records, std::min(32 * records, Index{16} << 20));
  Index more = waiting - records;  // The arrays' bytes count one copy.
  const bool has_writer = !short_of(more + thread_bytes);
  job_.writing_bytes = has_writer ? waiting : 0;
  more = has_writer ? more : 0;
  // A large copy only saves time, so no job should ask for its room, or fill a machine with it.
  const Index snapshot = problem_.snapshots.copied_bytes(problem_.ranks);
  const bool is_large = snapshot > Index{2} << 30;
  if (has_writer && (purpose == Purpose::run || !is_large) &&
      !short_of(more + thread_bytes + (is_large ? 2 : 1) * snapshot)) {
    job_.copy_bytes = snapshot + (is_large ? snapshot / 32 : 0);  // Records pile up behind it.
    more += job_.copy_bytes;
  }
  const Footprint bytes = footprint(workload_, job_.plan);
  job_.host_bytes = array_bytes(workload_, job_.plan) + more + budgets_.working_bytes();
  job_.gpu_bytes = bytes.gpu_bytes;
  job_.scratch_bytes = bytes.file_bytes;
  job_.fullest_gpu_bytes = budgets_.fullest_gpu(bytes.gpu_bytes, bytes.lingering_bytes);
}

}  // namespace spillway
