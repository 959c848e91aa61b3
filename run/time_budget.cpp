#include "run/time_budget.hpp"

#include "run/results.hpp"

namespace spillway {

std::unique_ptr<TimeBudget> TimeBudget::start(const Problem& problem, const Job& job,
                                              const OutputFolder& folder,
                                              const std::optional<TimeLimit>& limit) {
  constexpr double most_trial_bytes = 256 << 20;
  Ranks& ranks = problem.ranks;
  if (!ranks.lead_says(limit.has_value())) {
    return nullptr;
  }
  const auto free = static_cast<double>(std::filesystem::space(folder.path()).available);
  const double needed = problem.checkpoint_bytes(problem.phases.last_step());
  const double bytes = std::clamp(std::min(needed, free / 2) / ranks.size(), 1.0, most_trial_bytes);
  const double seconds = ranks.most(
      time_trial_write(folder / output_names::checkpoint(ranks.rank()), static_cast<Index>(bytes)));
  if (!ranks.leads()) {
    return nullptr;
  }
  auto budget = std::make_unique<TimeBudget>(problem, job, *limit);
  budget->deadline().note_write(bytes * ranks.size(), seconds);
  return budget;
}

TimeBudget::TimeBudget(const Problem& problem, const Job& job, TimeLimit limit)
    : problem_(problem), job_(job), limit_(std::move(limit)), deadline_(limit_.seconds_left()) {}

bool TimeBudget::allows(const Stretch& pass, Index in_flight, Index waiting) const {
  const Index step = pass.begin.step;
  const bool ends_within_step = pass.end.turn > 0;  // The run cannot stop there.
  const Index next = pass.end.step + (ends_within_step ? 1 : 0);
  Index writing = std::max(job_.writing_bytes, waiting) + problem_.snapshots.bytes_from_grid(step);
  Index turns =
      in_flight + (ends_within_step ? problem_.equation->turns->in_step(step) : pass.turns);
  if (next == problem_.phases.last_step()) {
    writing += problem_.snapshots.bytes_from_grid(next) +
               result_bytes(problem_, job_.plan.scratch.has_value());
    turns += problem_.equation->receivers.steps_beyond(problem_.clock());
  }
  return deadline_.allows(limit_.seconds_left(), turns,
                          problem_.checkpoint_bytes(next) + static_cast<double>(writing));
}

}  // namespace spillway
