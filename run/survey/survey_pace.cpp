#include "run/survey/survey_pace.hpp"

namespace spillway {

SurveyPace::SurveyPace(const Problem& problem, const Supervision& supervision,
                       const OutputFolder& folder, const Timeline& timeline, double bytes)
    : problem_(problem), supervision_(supervision), timeline_(timeline) {
  constexpr double most_trial_bytes = 64 << 20;
  Ranks& ranks = problem.ranks;
  const std::optional<TimeLimit>& limit = supervision.limit;
  if (!ranks.lead_says(limit.has_value())) {
    return;
  }
  const std::chrono::duration<double> left(ranks.values(limit ? limit->seconds_left() : 0).front());
  limit_ = {std::chrono::steady_clock::now() +
                std::chrono::duration_cast<std::chrono::steady_clock::duration>(left),
            ranks.first_text(limit ? limit->name : "")};
  const double trial = std::min(bytes, most_trial_bytes);
  deadline_.emplace(left.count())
      .note_write(trial, time_trial_write(folder / output_names::checkpoint(ranks.rank()),
                                          static_cast<Index>(trial)));
  ranks.meet();  // The trials' names are now free.
}

void SurveyPace::note_pass(double seconds) {
  is_timed_ = true;
  if (deadline_) {
    deadline_->note_pass(1, seconds);
  }
}

void SurveyPace::note_saved(Index steps) {
  saved_at_ = timeline_.now();
  saved_steps_ = steps;
}

std::string SurveyPace::own_reason(Index passes, double bytes) const {
  if (deadline_ && !deadline_->allows(limit_->seconds_left(), passes, bytes)) {
    return limit_->name;
  }
  return passes > 0 ? supervision_.stop_request().value_or("") : "";
}

bool SurveyPace::stops(double bytes) {
  // A gradient's first pass backwards takes several times as long as any before it.
  reason_ =
      reason_.empty() ? own_reason(problem_.equation->survey->gradient ? 4 : 1, bytes) : reason_;
  if (timeline_.now() >= met_at_ + 1) {
    meet(true);
  }
  return !reason_.empty();
}

bool SurveyPace::is_checkpoint_due(Index steps) const {
  const CheckpointSettings& settings = problem_.checkpoint;
  return (settings.every && steps / *settings.every > saved_steps_ / *settings.every) ||
         (settings.wall_interval && timeline_.now() - saved_at_ >= *settings.wall_interval);
}

bool SurveyPace::may_go_on(double bytes, Index steps) const {
  return reason_.empty() && (is_timed_ || !deadline_) && own_reason(2, bytes).empty() &&
         !is_checkpoint_due(steps);
}

bool SurveyPace::meet(bool is_running) {
  reason_ = problem_.ranks.first_text(reason_);
  const bool any_runs = problem_.ranks.most(is_running ? 1 : 0) > 0;
  met_at_ = timeline_.now();
  return any_runs;
}

std::string SurveyPace::wait_for_others() {
  while (meet(false)) {
    reason_ = reason_.empty() ? supervision_.stop_request().value_or("") : reason_;
  }
  return reason_;
}

}  // namespace spillway
