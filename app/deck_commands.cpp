#include <iostream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "app/caller.hpp"
#include "app/commands.hpp"
#include "app/launcher.hpp"
#include "app/plan_text.hpp"
#include "app/progress.hpp"
#include "app/setup_progress.hpp"
#include "app/stop_signals.hpp"
#include "app/time_limit.hpp"
#include "core/text.hpp"
#include "run/admission.hpp"
#include "run/results.hpp"
#include "run/runner.hpp"
#include "run/survey/ledger.hpp"

namespace spillway {
namespace {

void print_all(const char* label, const std::vector<std::string>& messages) {
  for (const std::string& message : messages) {
    std::cerr << label << ": " << message << '\n';
    tell_caller(label, {{"text", message}});
  }
}

void print_warning(const std::string& message) {
  print_all("warning", {message});
}

DeckRequest request_of(const DeckArguments& deck) {
  return deck.caller ? connect_caller(*deck.caller) : DeckRequest{};
}

void print_resumed(Index first_step) {
  if (first_step > 0) {
    std::cout << "resume   from step " << first_step << '\n' << std::flush;
  }
}

/// `setup` is emptied once the grid is loaded.
Outcome run_supervised(Problem& problem, const Job& job, Supervision supervision,
                       std::optional<SetupProgress>& setup) {
  std::optional<ProgressDisplay> display;
  if (problem.ranks.leads()) {
    const Equation& equation = *problem.equation;
    if (const auto& survey = equation.survey) {
      // A gradient counts each step forwards and backwards, and its rate is of those that go
      // forwards.
      display.emplace(counted_steps(*survey) * problem.turns().size(),
                      equation.stored.cells() / (survey->gradient ? 2 : 1), under_launcher());
    } else {
      display.emplace(equation.clock.steps, equation.stored.cells() * equation.turns_in(1),
                      under_launcher());
    }
    if (problem.phases.has_checks()) {
      display->leave_open([&phases = problem.phases] { return phases.present().end.standing(); });
    }
    supervision.progress = [&](double steps_done) { display->update(steps_done); };
  }
  supervision.stop_request = stop_signal;
  supervision.loaded = [&](Index first_step) {
    setup.reset();
    // Until now there was nothing to save. A caller passes on the Ctrl-C that this may hear too.
    defer_interrupt(!has_caller());
    tell_caller("loaded", {{"directory", problem.output.directory.string()}});
    print_resumed(display ? first_step : 0);
  };
  return run_job(problem, job, supervision);
}

void print_outcome(const Problem& problem, const Outcome& outcome) {
  if (outcome.status == Status::stopped && outcome.shots_done) {
    std::cout << fmt::format(
        "stopped  by {} with {} of {} shot(s) done; --resume continues from the checkpoints in "
        "{}\n",
        outcome.reason, *outcome.shots_done, problem.turns().size(),
        problem.output.directory.string());
    return;
  }
  if (outcome.status == Status::stopped) {
    std::cout << fmt::format(
        "stopped  by {} at step {} of {}; --resume continues from {}\n", outcome.reason,
        outcome.reached.step, problem.clock().steps,
        (problem.output.directory / output_names::checkpoint(outcome.checkpoint_step)).string());
    return;
  }
  const Answer answer = problem.answer().value_or(Answer{});
  for (const std::string& line : answer.lines) {
    std::cout << "result   " << line << '\n';
  }
  if (outcome.status == Status::failed) {
    std::cout << std::flush;
    throw RunError(outcome.reason);
  }
  const Performance& run = outcome.performance;
  std::cout << fmt::format(
      "done     {} steps at {:.3g} Gcell/s, {} in all\nbound by {}: {}\n",
      outcome.shots_done
          ? fmt::format("{} shot(s) of {}", *outcome.shots_done, outcome.reached.step)
          : fmt::to_string(outcome.reached.step - outcome.first_step),
      run.gcells_per_second, format_duration(run.total_seconds), run.bound_by, run.advice);
  if (!problem.run.part) {
    std::cout << "picture  " << (problem.output.directory / output_names::preview).string() << '\n';
  }
}

/// The lead's, and then those that only other ranks have.
std::vector<std::string> notes_of_all(const Job& job, Ranks& ranks) {
  std::vector<std::string> notes = job.notes;
  const std::vector<std::string> texts = ranks.texts(fmt::format("{}", fmt::join(notes, "; ")));
  for (std::size_t rank = 1; rank < texts.size(); ++rank) {
    if (!texts[rank].empty() && std::ranges::find(texts, texts[rank]) == texts.begin() + rank) {
      notes.push_back(fmt::format("rank {}: {}", rank, texts[rank]));
    }
  }
  return notes;
}

/// Says where the results are that a run which is not done has displaced.
void note_previous(const std::filesystem::path& folder) {
  if (std::error_code absent;
      std::filesystem::is_directory(folder / output_names::previous, absent)) {
    print_all("note", {fmt::format("the earlier results stay in {} until a run here is done",
                                   (folder / output_names::previous).string())});
  }
}

ExitStatus run_deck(const DeckArguments& deck, const RunOptions& options, Ranks& ranks) {
  const auto start = std::chrono::steady_clock::now();
  const DeckRequest request = request_of(deck);
  const std::optional<double> walltime = read_walltime(options.walltime);
  const int cores = divide_cores(ranks);
  const Machine machine{.cores = cores};
  Supervision supervision{.succession = {deck.resume, options.overwrite}};
  std::optional<SetupProgress> setup(std::in_place, ranks.leads() ? stdout : nullptr);
  Problem problem(deck.file, deck.overrides, ranks,
                  {.resume = deck.resume,
                   .check_outline =
                       [&](const RunOutline& outline) {
                         admit_outline(outline, machine, supervision.succession);
                       },
                   .request = request});
  if (ranks.leads()) {
    supervision.limit = find_time_limit(walltime, start, print_warning);
    supervision.warn = print_warning;
    print_all("warning", problem.deck.warnings());
  }
  const Job job = plan_job(problem, Purpose::run, machine);
  const std::vector<std::string> notes = notes_of_all(job, ranks);
  if (ranks.leads()) {
    print_all("note", problem.deck.notes());
    print_all("note", notes);
    std::cout << plan_text(problem, job, 0) << std::flush;
  }
  const Outcome outcome = run_supervised(problem, job, supervision, setup);
  if (ranks.leads()) {
    if (outcome.status != Status::done) {
      note_previous(problem.output.directory);
    }
    print_outcome(problem, outcome);
    std::cout << std::flush;
  }
  return outcome.status == Status::stopped ? ExitStatus::stopped : ExitStatus::done;
}

/// Whether the same command, given again, would get further than one that was stopped in set-up.
/// A job whose set-up outlasts its limit would be requeued for ever.
bool is_worth_repeating(const DeckArguments& deck) {
  const std::optional<TimeLimit> limit =
      find_time_limit(std::nullopt, std::chrono::steady_clock::now(), [](const std::string&) {});
  return deck.resume && (!limit || limit->seconds_left() > 1);
}

/// What `run` would refuse. A plan only warns, since it is often made on a login node,
/// for a larger machine.
std::vector<std::string> doubts(const Problem& problem, const Job& job, const OutputFolder& folder,
                                const Resumption* resumption, bool resume) {
  std::vector<std::string> found = shortages(problem, job, folder);
  const NameTest continued = resumption != nullptr ? resumption->continued_files() : NameTest();
  if (const auto refusal = crowding(problem, folder, continued); refusal && found.empty()) {
    found.push_back(*refusal);
  }
  std::ranges::copy(obstacles(problem, folder, {.resume = resume}), std::back_inserter(found));
  return found;
}

}  // namespace

ExitStatus run_command(const DeckArguments& deck, const RunOptions& options) {
  defer_stop_signals();
  Ranks ranks =
      start_ranks(options.mpi, [](const std::string& note) { print_all("note", {note}); });
  ExitStatus status = ExitStatus::done;
  try {
    ranks.together([&] { status = run_deck(deck, options, ranks); });
  } catch (const std::exception& error) {
    status =
        report_failure(error, ranks.leads());  // While the other ranks still wait for this one.
    if (dynamic_cast<const Interruption*>(&error) != nullptr && is_worth_repeating(deck)) {
      status = ExitStatus::stopped;
    }
  }
  return status;
}

ExitStatus plan_command(const DeckArguments& deck, const PlanOptions& options) {
  const DeckRequest request = request_of(deck);
  const std::optional<std::string>& assumed_gpu = options.assumed_gpu;
  const Machine machine{.assumed_gpu_bytes = assumed_gpu ? parse_bytes(*assumed_gpu) : std::nullopt,
                        .assumed_neighbours = options.ranks_per_node};
  if (assumed_gpu && !machine.assumed_gpu_bytes) {
    throw InputError(fmt::format(
        "command line: --assume-gpu: '{}' is not a size; give one with its unit, such as 80GiB",
        *assumed_gpu));
  }
  Ranks alone;
  const SetupProgress setup(stderr);
  Problem problem(deck.file, deck.overrides, alone,
                  {.resume = deck.resume, .planned_ranks = options.ranks, .request = request});
  const Job job = plan_job(problem, Purpose::plan, machine);
  const OutputFolder folder(problem.output.directory);
  std::optional<Identity> identity;
  std::optional<Resumption> resumption;
  Index first_step = 0;
  if (deck.resume && problem.equation->survey) {
    identity.emplace(problem);
    first_step = Ledger(problem, *identity, Ledger::sound_files(problem, *identity, print_warning))
                     .steps_done(problem.turns());
  } else if (deck.resume && !folder.steps_of(output_names::checkpoint).empty()) {
    first_step =
        resumption.emplace(problem, identity.emplace(problem), folder, print_warning).file().step();
  }
  std::vector<std::string> warnings =
      doubts(problem, job, folder, resumption ? &*resumption : nullptr, deck.resume);
  warnings.insert(warnings.begin(), problem.deck.warnings().begin(), problem.deck.warnings().end());
  print_all("warning", warnings);
  print_all("note", problem.deck.notes());
  print_all("note", job.notes);
  if (const std::optional<std::string> shortage = stop_shortage(problem, folder)) {
    print_all("note", {*shortage});
  }
  if (options.as_json) {
    std::cout << plan_json(problem, job, first_step, warnings);
  } else {
    std::cout << plan_text(problem, job, first_step);
    print_resumed(first_step);
  }
  if (options.picture) {
    const std::filesystem::path picture = write_planned_model(problem, folder);
    (options.as_json ? std::cerr : std::cout) << "picture  " << picture.string() << '\n';
  }
  return ExitStatus::done;
}

}  // namespace spillway
