#include "run/estimate.hpp"

#include "core/parallel.hpp"
#include "run/survey/ledger.hpp"

namespace spillway {
namespace {

double cpu_step_seconds(const Problem& problem, const Job& job) {
  constexpr double stage_seconds = 1e-6;
  const Workload& workload = problem.workload;
  const Index cells = problem.equation->stored.layout.plane_cells() * workload.owned().size() *
                      job.batches.together;
  return static_cast<double>(workload.step.sweeps) * stage_seconds +
         guessed_cpu_step_seconds(workload, cells < cells_worth_threads ? 1 : job.plan.cpu_threads);
}

/// Those of this rank's batches, with a gradient's adjoint steps and all that it repeats.
Index survey_steps(const Problem& problem, const Job& job, Index first_step) {
  const Survey& survey = *problem.equation->survey;
  const auto own = static_cast<double>(survey.steps);
  const Index shots = problem.turns().size() - first_step / counted_steps(survey);
  return std::llround(std::min(
      1e18, (survey.gradient ? own + Itinerary::forward_steps(survey.steps, job.batches) : own) *
                static_cast<double>(
                    ceil_div(ceil_div(shots, problem.shot_sharers), job.batches.together))));
}

}  // namespace

double estimated_seconds(const Problem& problem, const Job& job, Index first_step) {
  constexpr double loading_rate = 4e9;  // Bytes a second, with allocation.
  const Workload& workload = problem.workload;
  const Index steps = problem.equation->survey
                          ? survey_steps(problem, job, first_step)
                          : problem.equation->turns_in(
                                std::max<Index>(problem.phases.likely_steps() - first_step, 0)) +
                                problem.equation->receivers.steps_beyond(problem.clock());

  Rates rates = job.ceilings.value_or(Rates{});
  const bool on_cpu = job.backend == Backend::cpu;
  rates.device = on_cpu ? guessed_rates(job.plan.cpu_threads).device : rates.device;
  const double step = on_cpu && !job.plan.scratch ? cpu_step_seconds(problem, job)
                                                  : step_seconds(workload, job.plan, steps, rates);
  const auto loaded = static_cast<double>(
      workload.owned().size() * (workload.plane_bytes() - workload.plane_bytes(Role::temporary)));
  return loaded / loading_rate + static_cast<double>(steps) * step +
         problem.disk_bytes() / rates.disk;
}

}  // namespace spillway
