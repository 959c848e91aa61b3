#include "run/performance.hpp"

#include <numeric>

#include "engine/host_memory.hpp"

namespace spillway {
namespace {

struct Verdict {
  const char* bound_by;
  const char* advice;
};

Verdict link_verdict(const Problem& problem, const Job& job, const Performance& run) {
  if (problem.equation->adjoint) {
    return {"link", "raise run.gpu_memory, so that the tape can hold more steps"};
  }
  const PlanOverrides& overrides = problem.run.overrides;
  const Index steps = problem.equation->turns_in(problem.clock().steps);
  if (overrides.steps_per_pass || overrides.slab) {
    return {"link",
            "remove run.steps_per_pass and run.slab, so that the planner can hide the link"};
  }
  if (problem.equation->turns_in(problem.snapshots.next_pass_end(0)) <
          std::min(steps, 4 * job.plan.steps_per_pass) &&
      run.engine.passes > ceil_div(steps, job.plan.steps_per_pass)) {
    return {"link",
            problem.output.interval
                ? "whole snapshots cut passes short: raise output.interval, or set output.slice"
                : "whole snapshots cut passes short: raise output.every, or set output.slice"};
  }
  if (problem.checkpoint.every.value_or(max_steps) < std::min(steps, 4 * job.plan.steps_per_pass)) {
    return {"link", "checkpoints cut passes short: raise checkpoint.every"};
  }
  if (job.plan.steps_per_pass >= steps) {
    return {"link",
            "the run has too few steps to hide one crossing of the link; a longer one will"};
  }
  return {"link",
          "raise run.gpu_memory, or lay the grid's longest side along z or y, for deeper passes"};
}

Verdict verdict_on(const Problem& problem, const Job& job, const Performance& run) {
  const auto busy = [&](Activity activity) { return run.busy_seconds[static_cast<int>(activity)]; };
  const Plan& plan = job.plan;
  if (busy(Activity::output) > run.engine.seconds) {
    if (problem.equation->survey) {
      return {"output", "raise receivers.interval, or write to a faster disk"};
    }
    if (problem.checkpoint.every.value_or(max_steps) <
        std::min(problem.snapshots.times().least_gap(), problem.clock().steps)) {
      return {"output", "raise checkpoint.every"};
    }
    if (problem.output.interval) {
      return {"output", "raise output.interval, or write less with output.slice, crop or stride"};
    }
    return {"output", problem.output.every
                          ? "raise output.every, or write less with output.slice, crop or stride"
                          : "write less with output.slice, crop, stride or final = false"};
  }
  if (busy(Activity::waiting_for_disk) > 0.25 * run.engine.seconds) {
    return {"disk",
            "deeper passes hide it: take more steps between whole snapshots and checkpoints, "
            "or raise run.gpu_memory or, on the CPU, run.host_memory"};
  }
  if (problem.ranks.size() > 1 && busy(Activity::ghosts) > 0.25 * run.engine.seconds) {
    return {"ghosts", "use fewer ranks, or lay the grid's longest side along z or y"};
  }
  if (plan.memory == MemoryMode::host) {
    return {"cpu", "use a GPU, or more cores"};
  }
  if (run.cpu_share == 1 || busy(Activity::waiting_for_cpu) > 0.1 * run.engine.seconds) {
    return {"cpu", "the GPU waited for the CPU: lower run.cpu_share"};
  }
  // Such kernels wait for the link themselves.
  if (plan.memory == MemoryMode::mapped) {
    return {"link", R"(every step crosses the link: set run.memory = "staged")"};
  }
  if (plan.memory == MemoryMode::managed && !plan.prefetch) {
    return {"link", "kernels wait for page faults: set run.prefetch = true"};
  }
  if (std::max(busy(Activity::upload), busy(Activity::download)) > busy(Activity::kernels)) {
    return link_verdict(problem, job, run);
  }
  return {"kernels",
          problem.grid().precision == Precision::float64
              ? R"(grid.precision = "float32" would halve the bytes, if it is accurate enough)"
              : "nothing to change: the device is busy computing"};
}

}  // namespace

Performance assess(const Problem& problem, const Job& job, const EngineStatistics& statistics,
                   const Timeline& timeline, Index turns_done, double setup_seconds) {
  Performance run{.setup_seconds = setup_seconds,
                  .total_seconds = timeline.now(),
                  .engine = statistics,
                  .peak_host_bytes = peak_resident_bytes()};
  if (statistics.work > 0) {
    run.gcells_per_second = static_cast<double>(problem.equation->stored.cells()) *
                            static_cast<double>(turns_done) / statistics.seconds / 1e9;
    run.cpu_share = statistics.cpu_work / statistics.work;
  }
  if (job.plan.memory == MemoryMode::host) {
    run.cpu_share = 1;
  }
  for (int activity = 0; activity < activity_count; ++activity) {
    run.busy_seconds[activity] = timeline.seconds(static_cast<Activity>(activity));
  }
  const Verdict verdict = verdict_on(problem, job, run);
  run.bound_by = verdict.bound_by;
  run.advice = verdict.advice;
  return run;
}

void add_other_ranks(Performance& run, Ranks& ranks) {
  for (Index* bytes : {&run.engine.bytes_to_device, &run.engine.bytes_to_host,
                       &run.engine.bytes_from_disk, &run.engine.bytes_to_disk}) {
    const std::vector<Index> each = ranks.values(*bytes);
    *bytes = std::reduce(each.begin(), each.end());
  }
  run.peak_host_bytes = ranks.most(ranks.sum_on_machine(run.peak_host_bytes));
}

}  // namespace spillway
