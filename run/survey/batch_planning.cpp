#include "run/survey/batch_planning.hpp"

#include "run/survey/batch.hpp"

namespace spillway {
namespace {

Index usual_together(const Problem& problem, const BatchRoom& room) {
  // So many cells keep a GPU busy. On a CPU, a shot alone is faster unless it has too few for the
  // threads.
  constexpr Index cells_on_gpu = Index{1} << 23;
  constexpr Index cells_for_a_thread = Index{1} << 15;
  constexpr Index least_rows_on_cpu = 32;
  const Index cells = problem.equation->stored.cells();
  if (room.on_gpu) {
    return std::max<Index>(cells_on_gpu / cells, 1);
  }
  return room.threads > 4 && cells < cells_for_a_thread * room.threads / 4 ? least_rows_on_cpu : 1;
}

/// The search for a gradient's plan.
class TapePlanner {
 public:
  TapePlanner(Batch& batch, const RunSettings& run, PlanOverrides overrides, const BatchRoom& room)
      : batch_(batch), run_(run), overrides_(std::move(overrides)), room_(room) {
    // The passes of a gradient differ too much for measured times to balance them.
    overrides_.cpu_share = overrides_.cpu_share.value_or(0);
  }

  std::optional<Plan> search(BatchPlan& chosen) {
    for (const Index host_bytes : {room_.host_bytes[0], room_.host_bytes[1], Index{0}}) {
      for (const Index taped : tape_lengths()) {
        if (try_tape({chosen.together, taped}, host_bytes)) {
          break;
        }
      }
      if (best_) {
        break;
      }
    }
    chosen = best_ ? sizes_ : BatchPlan{chosen.together, tape_lengths().back(), 1};
    return best_;
  }

 private:
  /// The first takes least memory in all, if no step is to be repeated twice.
  std::vector<Index> tape_lengths() const {
    const auto even = [this](Index length) {
      return std::clamp<Index>(length / 2 * 2, 2, std::max<Index>(steps_ / 4 * 2, 2));
    };
    if (overrides_.steps_per_pass) {
      return {even(*overrides_.steps_per_pass / 2)};
    }
    std::vector<Index> lengths{even(std::min(std::llround(std::sqrt(3 * steps_)), 256LL))};
    for (const Index length : {128, 96, 64, 56, 48, 40, 32, 24, 16, 12, 8, 4, 2}) {
      if (even(length) == length && length <= std::max<Index>(lengths.front(), 64)) {
        lengths.push_back(length);
      }
    }
    return lengths;
  }

  /// Tries ever fewer stored states. With no `host_bytes`, any plan with one will do, and the run
  /// is refused later. Returns whether nothing could be better.
  bool try_tape(BatchPlan sizes, Index host_bytes) {
    constexpr Index usual_most_states = 256;
    const Index enough = std::max<Index>(ceil_div(steps_, sizes.taped_steps) - 1, 1);
    const Index most =
        host_bytes == 0 ? 1 : std::min(enough, run_.stored_states.value_or(usual_most_states));
    for (sizes.stored_states = most; sizes.stored_states > 0;
         sizes.stored_states -= std::max<Index>(sizes.stored_states / 6, 1)) {
      const Workload workload = batch_.workload(sizes);
      // A pass also copies a state in and out.
      const double work = (Itinerary::forward_steps(steps_, sizes) + static_cast<double>(steps_)) *
                          (1 + 1.0 / static_cast<double>(sizes.taped_steps));
      PlanOverrides own = overrides_;
      own.steps_per_pass = own.steps_per_pass.value_or(2 * sizes.taped_steps);
      const std::optional<Plan> plan = room_.plan_with(workload, own);
      if (!plan ||
          (room_.on_gpu && work * resident_step_seconds(workload, room_.rates) > least_seconds_)) {
        break;
      }
      if (host_bytes > 0 && !fits(footprint(workload, *plan), host_bytes)) {
        continue;
      }
      const double seconds =
          work *
          (room_.on_gpu || plan->scratch ? step_seconds(workload, *plan, steps_, room_.rates) : 1);
      if (seconds < least_seconds_) {
        least_seconds_ = seconds;
        best_ = plan;
        sizes_ = sizes;
      }
      if (!plan->scratch &&
          (plan->memory == MemoryMode::host || plan->memory == MemoryMode::device)) {
        return sizes.stored_states == enough;
      }
    }
    return false;
  }

  bool fits(const Footprint& bytes, Index host_bytes) const {
    const auto& scratch = overrides_.scratch;
    return scratch ? static_cast<std::uintmax_t>(bytes.file_bytes) <=
                         std::filesystem::space(nearest_existing(*scratch)).available / 2
                   : bytes.host_bytes + batch_.traces.host_bytes() <= host_bytes;
  }

  Batch& batch_;
  const RunSettings& run_;
  PlanOverrides overrides_;
  const BatchRoom& room_;
  Index steps_ = batch_.survey.steps;
  std::optional<Plan> best_;
  BatchPlan sizes_;
  double least_seconds_ = HUGE_VAL;
};

}  // namespace

std::optional<Plan> plan_batches(Problem& problem, Job& job, const PlanOverrides& overrides,
                                 const BatchRoom& room) {
  constexpr Index most_trace_bytes = Index{2} << 30;
  const Survey& survey = *problem.equation->survey;
  const Index own_shots =
      std::max<Index>(ceil_div(problem.turns().size(), problem.shot_sharers), 1);
  const Index most = std::min({problem.run.shots_at_once.value_or(usual_together(problem, room)),
                               survey.most_together, own_shots});
  const Index fullest =
      std::ranges::max_element(survey.shots, {}, &Survey::Shot::receivers) - survey.shots.begin();
  for (Index together = ceil_div(own_shots, ceil_div(own_shots, most));;
       together = ceil_div(together, 2)) {
    const auto batch = std::make_shared<Batch>(survey, std::vector(together, fullest),
                                               survey.largest(together), problem.deck.root());
    job.batches = {together};
    std::optional<Plan> plan =
        survey.gradient ? TapePlanner(*batch, problem.run, overrides, room).search(job.batches)
                        : room.plan_with(batch->workload(job.batches), overrides);
    problem.workload = batch->workload(job.batches);
    problem.recorders = {&batch->traces};
    problem.largest_batch = batch;
    // Fewer shots at once are better than streaming them, or than repeating more of their steps.
    const bool is_cramped =
        !plan || (plan->memory == MemoryMode::staged && !overrides.memory) ||
        batch->traces.host_bytes() > std::min(most_trace_bytes, room.host_bytes[0] / 2) ||
        footprint(problem.workload, *plan).host_bytes > room.host_bytes[0] ||
        (survey.gradient && !problem.run.stored_states &&
         Itinerary::forward_steps(survey.steps, job.batches) >
             3 * static_cast<double>(survey.steps));
    if (together == 1 || (plan && problem.run.shots_at_once) || !is_cramped) {
      return plan;
    }
  }
}

}  // namespace spillway
