#include "run/runner.hpp"

#include "engine/host_memory.hpp"
#include "run/folder_claim.hpp"
#include "run/recorded_pass.hpp"
#include "run/results.hpp"
#include "run/sound_findings.hpp"
#include "run/survey/survey_runner.hpp"

namespace spillway {
namespace {

/// Returns the step that the grid is then at.
Index load_state(LoadedGrid& grid, Resumption* resumption) {
  if (resumption != nullptr) {
    resumption->load(grid);
  } else {
    grid.load_initial_state();
  }
  grid.engine().finish_loading();
  return resumption != nullptr ? resumption->file().step() : 0;
}

/// A loaded grid on its way to the output folder.
class Run {
 public:
  /// With no `resumption`, it starts afresh.
  Run(Problem& problem, const Job& job, const Supervision& supervision, OutputFolder& folder,
      Timeline& timeline, const Identity& identity, Resumption* resumption)
      : problem_(problem),
        job_(job),
        supervision_(supervision),
        folder_(folder),
        destination_{
            folder, {problem.deck.resolved(), problem.equation->model.scan}, problem.ranks},
        timeline_(timeline),
        grid_(*problem.equation, problem.phases, problem.workload, job.plan,
              {problem.ranks, *job.host, job.gpu.get()}, timeline_),
        first_step_(load_state(grid_, resumption)),
        step_(first_step_),
        setup_seconds_(timeline_.now()),
        checkpointer_(problem, identity, destination_, timeline_, first_step_),
        writer_(job.writing_bytes + job.copy_bytes, timeline_) {}

  void start(const Resumption* resumed) {
    tell_warnings();
    problem_.snapshots.start(destination_);
    if (ranks_.leads()) {
      claim_folder(problem_, supervision_, folder_,
                   resumed != nullptr ? resumed->continued_files() : NameTest());
      for (Recorder* recorder : problem_.recorders) {
        recorder->start(destination_);
        if (resumed != nullptr) {
          recorder->restore(resumed->file());
        }
      }
    }
    problem_.snapshots.learn_from_lead(ranks_);
    started_ = true;
    check_folder_is_shared(folder_, ranks_);
    timeline_.time(Activity::output,
                   [&] { write_model(problem_, grid_, destination_, supervision_.warn); });
    budget_ = TimeBudget::start(problem_, job_, folder_, supervision_.limit);
  }

  /// A run with no steps to take still has one pass, to record its start.
  Outcome go() {
    supervision_.progress(static_cast<double>(step_));
    review();
    do {
      if (step_ < last_step()) {
        write_snapshot();
      }
      do {
        advance();
      } while (begun_ || turn_ > 0);
      review();
      if (checkpointer_.due(step_)) {
        write_checkpoint();
      }
      if (std::string reason = ranks_.first_text(reason_to_stop().value_or("")); !reason.empty()) {
        write_checkpoint();
        problem_.snapshots.finish();
        return conclude(Status::stopped, std::move(reason));
      }
    } while (step_ < last_step());

    sample_steady_state();
    write_snapshot();
    writer_.finish();
    timeline_.time(Activity::output, [&] { problem_.equation->conclude(grid_.store()); });
    timeline_.time(Activity::output, [&] {
      write_results(problem_, grid_, destination_, now());
      examine_sound(problem_, grid_, step_);
    });
    tell_warnings();
    record_beyond_end();
    timeline_.time(Activity::output, [&] {
      for (Recorder* recorder : problem_.recorders) {
        if (ranks_.leads()) {
          recorder->finish();
        }
      }
    });
    if (const std::optional<std::string> shortfall = phases_.present().end.shortfall()) {
      return conclude(Status::failed, *shortfall);
    }
    Outcome outcome = conclude(Status::done, "");
    if (ranks_.leads()) {
      folder_.drop_previous();
    }
    return outcome;
  }

  Index first_step() const { return first_step_; }
  bool touched_output() const { return started_ || folder_.claimed(); }

  /// Leaves what can be left of a failed run: the disk may be full.
  void abandon(const std::string& reason) noexcept {
    writer_.abandon();
    try {
      conclude(Status::failed, reason, false);
      problem_.snapshots.finish();
    } catch (const std::exception&) {
      // The first failure is the one to report.
    }
  }

 private:
  Index last_step() const { return phases_.last_step(); }
  Instant now() const { return {step_, problem_.clock().time(step_)}; }

  /// Those that the deck has gained since it was read.
  void tell_warnings() {
    const std::vector<std::string>& all = problem_.deck.warnings();
    std::for_each(all.begin() + std::exchange(warnings_told_, std::ssize(all)), all.end(),
                  supervision_.warn);
  }

  /// A run that writes nothing for hours should not learn only then that its folder has gone.
  void confirm_folder() {
    if (timeline_.now() >= confirmed_at_ + 1) {
      folder_.confirm_claim();
      confirmed_at_ = timeline_.now();
    }
  }

  /// The first step after `step` at which the grid is needed whole.
  Index next_pass_end(Index step) const {
    return std::min({problem_.snapshots.next_pass_end(step), checkpointer_.next_pass_end(step),
                     phases_.next_pass_end(step)});
  }

  Stretch stretch_from(Moment moment) const {
    return next_stretch(*problem_.equation, problem_.workload, job_.plan.steps_per_pass, moment,
                        next_pass_end(moment.step));
  }

  std::unique_ptr<RecordedPass> pass_from(Moment moment, bool first) {
    return std::make_unique<RecordedPass>(*problem_.equation, phases_, grid_.arrays(),
                                          problem_.workload, problem_.recorders,
                                          stretch_from(moment), first);
  }

  /// Whether nothing is to be done between the pass in flight and the next.
  bool goes_straight_on(const Stretch& in_flight) const {
    const bool is_timed = !budget_ || engine_.statistics().passes > 0;
    const Index end = in_flight.end.step;
    return in_flight.end.turn > 0 ||
           (is_timed && end < next_pass_end(step_) && !checkpointer_.due(end) &&
            !supervision_.stop_request() && has_time(end, in_flight.turns));
  }

  void advance() {
    const double begin = timeline_.now();
    const std::unique_ptr<RecordedPass> pass =
        begun_ ? std::move(begun_) : pass_from({step_, turn_}, engine_.statistics().passes == 0);
    const Stretch stretch = pass->stretch();
    const auto progress = [&, from = steps_done_at(*problem_.equation, stretch.begin),
                           to = steps_done_at(*problem_.equation, stretch.end)](double fraction) {
      supervision_.progress(std::lerp(from, to, fraction));
    };
    if (pass->opens_cycle()) {
      work_between_passes(phases_.present().cycle.before);
    }
    const std::byte* records = engine_.run_pass(*pass, progress, [&] {
      begun_ = goes_straight_on(stretch) ? pass_from(stretch.end, false) : nullptr;
      return begun_.get();
    });
    const double end = timeline_.now();
    step_ = stretch.end.step;
    turn_ = stretch.end.turn;
    turns_done_ += stretch.turns;
    confirm_folder();
    progress(1);
    writer_.make_room(ranks_.size() * problem_.workload.record_bytes(stretch.turns));
    writer_.post(pass->gather(records, ranks_));
    if (pass->closes_cycle()) {
      work_between_passes(phases_.present().cycle.after);
    }
    if (budget_) {
      budget_->deadline().note_pass(stretch.turns, timeline_.now() - begin);
    }
    if (begun_) {
      seconds_between_passes_ += timeline_.now() - end;
    }
  }

  void work_between_passes(const std::function<void(FieldStore&)>& work) {
    const double begin = timeline_.now();
    work(grid_.store());
    seconds_between_passes_ += timeline_.now() - begin;
  }

  /// A pass that only the probes record.
  void run_for_probes(Range steps, bool records_start) {
    const RecordedPass pass(*problem_.equation, phases_, grid_.arrays(), problem_.workload,
                            {&*problem_.probes}, Stretch::of(steps), records_start);
    const std::byte* records = engine_.run_pass(pass, [](double) {});
    writer_.post(pass.gather(records, ranks_));
    writer_.finish();
  }

  void sample_steady_state() {
    if (problem_.probes && problem_.clock().counts_iterations) {
      problem_.probes->sample_only(step_);
      run_for_probes({step_, step_}, true);
    }
  }

  /// Takes the steps that only the traces' correction needs. All else must have been written.
  void record_beyond_end() {
    until_end_ = engine_.statistics();
    const Index end = last_step() + problem_.equation->receivers.steps_beyond(problem_.clock());
    for (Index step = last_step(); step < end;) {
      const Index steps = next_pass_steps(problem_.workload, job_.plan.steps_per_pass, end - step);
      run_for_probes({step, step + steps}, false);
      step += steps;
    }
  }

  EngineStatistics statistics() const {
    EngineStatistics passes = until_end_.value_or(engine_.statistics());
    passes.seconds += seconds_between_passes_;
    return passes;
  }

  /// Lets a phase end, and the next start.
  void review() {
    if (phases_.has_checks() || step_ == last_step()) {
      writer_.finish();
    }
    phases_.review(step_, ranks_);
    while (phases_.hands_over(step_)) {
      timeline_.time(Activity::output, [&] { problem_.snapshots.write_final(grid_, now()); });
      phases_.begin_next();
      grid_.start_phase();
      phases_.review(step_, ranks_);
    }
  }

  /// Writes the one that is due from the whole grid, if any is.
  void write_snapshot() {
    Snapshots& snapshots = problem_.snapshots;
    if (snapshots.bytes_from_grid(step_) == 0) {
      return;
    }
    if (step_ < last_step() && job_.copy_bytes > 0) {
      const Index bytes = snapshots.copied_bytes(ranks_);
      writer_.make_room(bytes);
      // Other programs may have taken the room since the run was planned.
      if (available_host_memory().bytes > bytes + bytes / 2) {
        writer_.post(snapshots.copy_from_grid(grid_, now()));
        return;
      }
    }
    writer_.finish();
    timeline_.time(Activity::output, [&] { snapshots.write_from_grid(grid_, now()); });
  }

  void write_checkpoint() {
    writer_.finish();
    checkpointer_.write(grid_, step_);
    if (const auto& written = checkpointer_.written(); written && budget_) {
      budget_->deadline().note_write(written->bytes, written->seconds);
    }
  }

  std::optional<std::string> reason_to_stop() const {
    if (step_ == last_step()) {
      return std::nullopt;
    }
    if (std::optional<std::string> request = supervision_.stop_request(); request || !budget_) {
      return request;
    }
    return has_time(step_, 0) ? std::nullopt : std::optional(budget_->name());
  }

  bool has_time(Index step, Index in_flight) const {
    return !budget_ || budget_->allows(stretch_from({step}), in_flight, writer_.waiting_bytes());
  }

  Outcome conclude(Status status, std::string reason, bool orderly = true) const {
    Outcome outcome{.status = status,
                    .reason = std::move(reason),
                    .first_step = first_step_,
                    .reached = now(),
                    .checkpoint_step = checkpointer_.step(),
                    .checkpoint = checkpointer_.written(),
                    .performance = assess(problem_, job_, statistics(), timeline_, turns_done_,
                                          setup_seconds_)};
    write_summary(problem_, job_, folder_, timeline_, outcome, orderly);
    return outcome;
  }

  Problem& problem_;
  Ranks& ranks_ = problem_.ranks;
  Phases& phases_ = problem_.phases;
  const Job& job_;
  const Supervision& supervision_;
  OutputFolder& folder_;
  Destination destination_;
  Timeline& timeline_;
  Index warnings_told_ = std::ssize(problem_.deck.warnings());
  LoadedGrid grid_;
  Engine& engine_ = grid_.engine();
  Index first_step_;
  Index step_;
  Index turn_ = 0;  ///< Of the step after those.
  Index turns_done_ = 0;
  double setup_seconds_;
  Checkpointer checkpointer_;
  std::unique_ptr<TimeBudget> budget_;  ///< The lead's.
  std::optional<EngineStatistics> until_end_;
  bool started_ = false;
  double confirmed_at_ = 0;
  double seconds_between_passes_ = 0;    ///< Those that count as stepping.
  std::unique_ptr<RecordedPass> begun_;  ///< In the last tiles of the pass before.
  BackgroundWriter writer_;              ///< Last, since its tasks use the rest.
};

}  // namespace

Outcome run_job(Problem& problem, const Job& job, const Supervision& supervision) {
  if (problem.equation->survey) {
    return run_survey(problem, job, supervision);
  }
  OutputFolder folder(problem.output.directory);
  Ranks& ranks = problem.ranks;
  admit(problem, job, supervision, folder);
  Timeline timeline(problem.run.trace.has_value());
  const Identity identity(problem);
  std::optional<Resumption> resumption;
  if (ranks.lead_says(ranks.leads() && supervision.succession.resume &&
                      !folder.steps_of(output_names::checkpoint).empty())) {
    resumption.emplace(problem, identity, folder, supervision.warn);
  }
  if (ranks.leads()) {
    check_succession(problem, supervision, folder,
                     resumption ? resumption->continued_files() : NameTest());
  }
  Run run(problem, job, supervision, folder, timeline, identity,
          resumption ? &*resumption : nullptr);
  confirm_start(problem, supervision, folder, resumption.has_value());
  supervision.loaded(run.first_step());
  return run_to_end(problem, folder, run, [&] {
    run.start(resumption ? &*resumption : nullptr);
    resumption.reset();  // An open file would keep its disk space after it is pruned.
  });
}

}  // namespace spillway
