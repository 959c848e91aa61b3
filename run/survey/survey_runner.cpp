#include "run/survey/survey_runner.hpp"

#include <numeric>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "run/folder_claim.hpp"
#include "run/results.hpp"
#include "run/survey/batch_run.hpp"
#include "run/survey/survey_output.hpp"
#include "run/survey/survey_pace.hpp"

namespace spillway {
namespace {

namespace fs = std::filesystem;

/// A survey on its way to the output folder. Each rank runs a stretch of the batches by itself, and
/// the lead joins what they have saved.
class SurveyRun {
 public:
  /// `earlier` is what it resumes.
  SurveyRun(Problem& problem, const Job& job, const Supervision& supervision, OutputFolder& folder,
            const Identity& identity, Ledger::Files earlier)
      : problem_(problem),
        job_(job),
        supervision_(supervision),
        folder_(folder),
        identity_(identity),
        earlier_(std::move(earlier)),
        ledger_(problem, identity, earlier_) {
    share_out(ledger_.tasks(problem.turns(), ranks_.least(job.batches.together)));
    if (!tasks_.empty()) {
      batch_.emplace(problem, job, model_, tasks_.front());
    }
    setup_seconds_ = timeline_.now();
  }

  Index first_step() const { return first_step_; }

  void start(const NameTest& continued) {
    if (ranks_.leads()) {
      claim_folder(problem_, supervision_, folder_, continued);
    }
    started_ = true;
    check_folder_is_shared(folder_, ranks_);
    if (ranks_.leads()) {
      timeline_.time(Activity::output, [&] { write_model(problem_, folder_, supervision_.warn); });
    }
    pace_.emplace(problem_, supervision_, folder_, timeline_, batch_ ? batch_->saved_bytes() : 1);
  }

  Outcome go() {
    supervision_.progress(static_cast<double>(first_step_));
    for (std::size_t task = 0; task < tasks_.size() && (task == 0 || !pace_->stops(0)); ++task) {
      if (task > 0) {
        batch_.emplace(problem_, job_, model_, tasks_[task]);
      }
      run_batch(tasks_[task]);
    }
    batch_.reset();
    std::string reason = pace_->wait_for_others();
    Ledger ledger(problem_, identity_, ranks_.leads() ? saved_files() : Ledger::Files{});
    shots_done_ = ledger.shots_done(problem_.turns());
    const bool is_whole = shots_done_ == problem_.turns().size();
    if (is_whole && ranks_.leads()) {
      // A resumed run must get further, so one that had only this left to do always joins.
      reason = tasks_.empty() || problem_.run.part
                   ? ""
                   : pace_->reason_not_to_write(survey_disk_bytes(problem_) / 2);
    }
    if (ranks_.lead_says(!is_whole || !reason.empty())) {
      return conclude(Status::stopped, reason);
    }
    if (ranks_.leads()) {
      timeline_.time(Activity::output, [&] {
        problem_.findings = problem_.run.part ? answer_of_part() : join(ledger);
      });
    }
    keeps_checkpoints_ = problem_.run.part || problem_.checkpoint.final;
    Outcome outcome = conclude(Status::done, "");
    if (ranks_.leads()) {
      tidy();
    }
    return outcome;
  }

  bool touched_output() const { return started_ || folder_.claimed(); }

  void abandon(const std::string& reason) noexcept {
    try {
      conclude(Status::failed, reason, false);
    } catch (const std::exception&) {
      // The first failure is the one to report.
    }
  }

 private:
  void share_out(const std::vector<Ledger::Task>& all) {
    Index shots = 0;
    for (const Ledger::Task& task : all) {
      shots += task.turns.size();
    }
    share_ = problem_.turns();
    for (Index before = 0; const Ledger::Task& task : all) {
      const Index rank = (2 * before + task.turns.size() - 1) * ranks_.size() / (2 * shots);
      before += task.turns.size();
      if (rank < ranks_.rank()) {
        share_.begin = task.turns.end;
      } else if (rank > ranks_.rank()) {
        share_.end = std::min(share_.end, task.turns.begin);
      } else {
        tasks_.push_back(task);
        own_steps_ += counted_steps(survey_) * task.turns.size() - task.steps_done;
      }
    }
    // Two ranks must never merge the same sums.
    share_.begin = ranks_.leads() || tasks_.empty() ? share_.begin : tasks_.front().turns.begin;
  }

  /// The lead's own work stands for that of all the ranks.
  void show_progress(double more) const {
    const auto left =
        static_cast<double>(counted_steps(survey_) * problem_.turns().size() - first_step_);
    supervision_.progress(static_cast<double>(first_step_) +
                          left * (static_cast<double>(steps_done_) + more) /
                              static_cast<double>(own_steps_));
  }

  void advance(Index& steps_before) {
    const double begin = timeline_.now();
    const Index shots = batch_->turns().size();

    const auto progress = [&](double fraction) {
      show_progress(fraction * static_cast<double>(shots * (batch_->steps_done() - steps_before)));
    };
    batch_->advance(progress,
                    [&] { return pace_->may_go_on(batch_->saved_bytes(), batch_->steps_done()); });
    const Index steps = batch_->steps_done() - std::exchange(steps_before, batch_->steps_done());
    steps_done_ += shots * steps;
    cell_steps_ += static_cast<double>(batch_->cells() * steps) / (survey_.gradient ? 2 : 1);
    stepping_seconds_ += timeline_.now() - begin;
    pace_->note_pass(timeline_.now() - begin);
  }

  void run_batch(const Ledger::Task& task) {
    std::optional<fs::path> unfinished = task.begun;
    Index steps = batch_->steps_done();
    pace_->note_saved(steps);
    for (bool goes_on = true; goes_on;) {
      advance(steps);
      const bool stops = pace_->stops(batch_->saved_bytes());
      goes_on = batch_->is_in_flight() || (!batch_->done() && !stops);
      if (!goes_on || (!batch_->is_in_flight() && pace_->is_checkpoint_due(steps))) {
        timeline_.time(Activity::output, [&] { save(unfinished); });
      }
    }
    if (batch_->done() && survey_.gradient && &task != &tasks_.back() &&
        !pace_->stops(batch_->saved_bytes())) {
      timeline_.time(Activity::output, [&] { ledger_.sums().merge(destination_, share_); });
    }
  }

  /// It replaces the batch's `unfinished` checkpoint.
  void save(std::optional<fs::path>& unfinished) {
    const double begin = timeline_.now();
    if (batch_->done() && survey_.gradient) {
      batch_->write_sums(destination_, ledger_.sums());
    }
    const fs::path path = batch_->save(destination_, identity_);
    written_ = {static_cast<double>(fs::file_size(path)), timeline_.now() - begin};
    if (const auto outdated = std::exchange(unfinished, path);
        outdated && *outdated != path && *outdated == folder_ / outdated->filename()) {
      fs::remove(*outdated);
    }
    pace_->note_saved(batch_->steps_done());
  }

  /// Those in its own folder, and those that it has taken over from parts.
  Ledger::Files saved_files() const {
    Ledger::Files files = Ledger::files_in(folder_.path());
    std::ranges::copy_if(earlier_, std::back_inserter(files), [this](const fs::path& file) {
      return file != folder_ / file.filename();
    });
    return files;
  }

  Answer answer_of_part() const {
    const Portion part = *problem_.run.part;
    return {{fmt::format("part {} of {} is done; when all are, run the deck with --resume and "
                         "without run.part and run.parts to join them",
                         part.index, part.count)},
            nlohmann::json{{"part", part.index}, {"parts", part.count}}.dump()};
  }

  std::optional<Answer> join(Ledger& ledger) const {
    const std::optional<double> misfit = join_survey(problem_, destination_, ledger);
    if (!misfit) {
      return std::nullopt;
    }
    return Answer{{fmt::format("misfit {:.9g}", *misfit)},
                  nlohmann::json{{"misfit", *misfit}}.dump()};
  }

  void tidy() const {
    folder_.drop_previous();
    if (keeps_checkpoints_) {
      return;
    }
    for (const fs::path& file : Ledger::files_in(folder_.path())) {
      fs::remove(file);
    }
  }

  Outcome conclude(Status status, std::string reason, bool orderly = true) const {
    EngineStatistics statistics = model_.statistics();
    statistics.seconds = orderly ? ranks_.most(stepping_seconds_) : stepping_seconds_;
    const std::vector<double> each =
        orderly ? ranks_.values(cell_steps_) : std::vector{cell_steps_};
    const double steps = std::reduce(each.begin(), each.end()) /
                         static_cast<double>(problem_.equation->stored.cells());
    const std::vector<Index> kept =
        keeps_checkpoints_ ? folder_.steps_of(output_names::checkpoint) : std::vector<Index>{};
    const Index reached = status == Status::done ? problem_.clock().steps : 0;
    Outcome outcome{.status = status,
                    .reason = std::move(reason),
                    .first_step = first_step_,
                    .reached = {reached, problem_.clock().time(reached)},
                    .checkpoint_step = kept.empty() ? 0 : kept.back(),
                    .checkpoint = written_,
                    .performance = assess(problem_, job_, statistics, timeline_,
                                          std::llround(steps), setup_seconds_),
                    .shots_done = shots_done_};
    write_summary(problem_, job_, folder_, timeline_, outcome, orderly);
    return outcome;
  }

  Problem& problem_;
  Ranks& ranks_ = problem_.ranks;
  const Survey& survey_ = *problem_.equation->survey;
  const Job& job_;
  const Supervision& supervision_;
  OutputFolder& folder_;
  const Identity& identity_;
  Destination destination_{
      folder_, {problem_.deck.resolved(), problem_.equation->model.scan}, ranks_};
  Timeline timeline_{problem_.run.trace.has_value()};
  Ledger::Files earlier_;
  Ledger ledger_;
  Index first_step_ = ledger_.steps_done(problem_.turns());
  Index shots_done_ = ledger_.shots_done(problem_.turns());
  std::vector<Ledger::Task> tasks_;  ///< This rank's, as are the next five.
  Range share_;                      ///< The turns whose sums it may merge.
  Index own_steps_ = 0;
  Index steps_done_ = 0;
  double cell_steps_ = 0;
  double stepping_seconds_ = 0;
  double setup_seconds_ = 0;
  std::optional<WrittenCheckpoint> written_;
  bool started_ = false;
  bool keeps_checkpoints_ = true;
  std::optional<SurveyPace> pace_;
  LoadedModel model_{job_, timeline_};
  std::optional<BatchRun> batch_;
};

/// What a resumed survey builds on. The lead holds its `parts` against the jobs that write them.
Ledger::Files files_to_resume(const Problem& problem, const Identity& identity,
                              const Supervision& supervision, std::deque<OutputFolder>& parts) {
  std::vector<std::string> names;
  if (problem.ranks.leads()) {
    const OutputFolder folder(problem.output.directory);
    const DeckValue key = problem.deck.root()["output"]["directory"];
    for (const fs::path& part : problem.run.part ? Ledger::Files{} : folder.parts()) {
      key.blame([&] { parts.emplace_back(part).hold(); });
      if (!supervision.succession.resume && !supervision.succession.overwrite &&
          !parts.back().own_files().empty()) {
        key.refuse(
            fmt::format("{} holds a part of a survey; give --resume to join the parts, or "
                        "--overwrite to discard them and run every shot afresh",
                        part.string()));
      }
    }
    if (supervision.succession.resume) {
      const Ledger::Files files = Ledger::sound_files(problem, identity, supervision.warn);
      names.assign(files.begin(), files.end());
    }
  }
  Ledger::Files files;
  for (std::size_t i = 0, count = problem.ranks.most(names.size()); i < count; ++i) {
    files.emplace_back(problem.ranks.first_text(problem.ranks.leads() ? names[i] : ""));
  }
  return files;
}

}  // namespace

Outcome run_survey(Problem& problem, const Job& job, const Supervision& supervision) {
  OutputFolder folder(problem.output.directory);
  admit(problem, job, supervision, folder);
  const Identity identity(problem);
  std::deque<OutputFolder> parts;
  const Ledger::Files earlier = files_to_resume(problem, identity, supervision, parts);
  const NameTest continued = earlier.empty() ? NameTest() : [&](const std::string& name) {
    return std::ranges::count(earlier, folder.path() / name) > 0;
  };
  if (problem.ranks.leads()) {
    check_succession(problem, supervision, folder, continued);
  }
  SurveyRun run(problem, job, supervision, folder, identity, earlier);
  confirm_start(problem, supervision, folder, !earlier.empty());
  supervision.loaded(run.first_step());
  const auto drop_parts = [&] {
    if (!parts.empty()) {
      parts.clear();
      folder.drop_parts();
    }
  };
  Outcome outcome = run_to_end(problem, folder, run, [&] {
    run.start(continued);
    if (!supervision.succession.resume) {  // A later --resume must not find them.
      drop_parts();
    }
  });
  if (outcome.status == Status::done && !problem.checkpoint.final) {
    drop_parts();
  }
  return outcome;
}

}  // namespace spillway
