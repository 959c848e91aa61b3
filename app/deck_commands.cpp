#include <iostream>

#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/launcher.hpp"
#include "app/progress.hpp"
#include "app/stop_signals.hpp"
#include "app/time_limit.hpp"
#include "core/text.hpp"
#include "solvers/run/admission.hpp"
#include "solvers/run/runner.hpp"

namespace spillway {
namespace {

void print_all(const char* label, const std::vector<std::string>& messages) {
  for (const std::string& message : messages) {
    std::cerr << label << ": " << message << '\n';
  }
}

void print_warning(const std::string& message) {
  print_all("warning", {message});
}

std::string describe_cpu_share(const Plan& plan) {
  if (plan.cpu_planes == 0) {
    return "";
  }
  return fmt::format(", CPU share {} on {} thread{}",
                     plan.cpu_share ? fmt::format("{}", *plan.cpu_share) : "auto", plan.cpu_threads,
                     plan.cpu_threads > 1 ? "s" : "");
}

std::string describe_layers(const EquationInfo& info) {
  const double added =
      static_cast<double>(info.stored_cells()) / static_cast<double>(info.grid.cells()) - 1;
  return added > 0 ? fmt::format(", and {:.0f}% more in absorbing layers", 100 * added) : "";
}

std::string describe_steps(const Problem& problem) {
  const Clock& clock = problem.info().clock;
  return problem.equation->iteration() != nullptr
             ? fmt::format("solve    in up to {} iterations", clock.steps)
             : fmt::format("time     {} steps of dt = {:.6g} s, to t = {:.6g} s", clock.steps,
                           clock.dt, clock.end);
}

std::string describe_ranks(const Workload& workload) {
  const int count = workload.share.count;
  return count > 1
             ? fmt::format("ranks    {}, of about {} planes; memory and scratch are for one\n",
                           count, workload.owned().size())
             : "";
}

void print_plan(const Problem& problem, const Job& job) {
  const EquationInfo& info = problem.info();
  const Plan& plan = job.plan;
  const Index tiles = tiles_per_pass(problem, plan);
  std::cout << fmt::format(
                   "grid     {} cells, {}{}\n"
                   "{}\n"
                   "backend  {} ({}), {} memory{}\n"
                   "tiling   {} steps a pass, in {}{}\n"
                   "needs    host {}, GPU {}, disk {}{}\n{}",
                   format_shape(info.grid.shape), name_of(info.grid.precision),
                   describe_layers(info), describe_steps(problem), name_of(job.backend),
                   job.device_name, name_of(plan.memory), describe_cpu_share(plan),
                   plan.steps_per_pass,
                   tiles > 1 ? fmt::format("{} tiles of {} planes", tiles, plan.slab) : "one tile",
                   problem.workload.steps_per_stage > 1
                       ? fmt::format("; {} steps fused", problem.workload.steps_per_stage)
                       : "",
                   format_bytes(job.host_bytes), format_bytes(job.gpu_bytes),
                   format_bytes(problem.disk_bytes()),
                   plan.scratch ? ", scratch " + format_bytes(job.scratch_bytes) : "",
                   describe_ranks(problem.workload))
            << std::flush;
}

void print_resumed(Index first_step) {
  if (first_step > 0) {
    std::cout << "resume   from step " << first_step << '\n' << std::flush;
  }
}

Outcome run_supervised(Problem& problem, const Job& job, Supervision supervision) {
  std::optional<ProgressDisplay> display;
  if (problem.ranks.leads()) {
    display.emplace(problem.info().clock.steps, problem.info().stored_cells(), under_launcher());
    if (const Iteration* iteration = problem.equation->iteration()) {
      display->leave_open([iteration] { return iteration->standing(); });
    }
    supervision.progress = [&](double steps_done) { display->update(steps_done); };
  }
  supervision.stop_request = stop_signal;
  supervision.loaded = [&](Index first_step) {
    defer_interrupt();  // Until now there was nothing to save.
    print_resumed(display ? first_step : 0);
  };
  return run_job(problem, job, supervision);
}

Index resumed_step(const Problem& problem, const OutputFolder& folder) {
  if (folder.steps_of(output_names::checkpoint).empty()) {
    return 0;
  }
  const Identity identity(problem);
  return Resumption(problem, identity, folder, print_warning).file().step();
}

void print_outcome(const Problem& problem, const Outcome& outcome) {
  if (outcome.status == Status::stopped) {
    std::cout << fmt::format(
        "stopped  by {} at step {} of {}; --resume continues from {}\n", outcome.reason,
        outcome.reached.step, problem.info().clock.steps,
        (problem.output.directory / output_names::checkpoint(outcome.checkpoint_step)).string());
    return;
  }
  if (const Iteration* iteration = problem.equation->iteration()) {
    for (const std::string& line : iteration->report()) {
      std::cout << "result   " << line << '\n';
    }
  }
  if (outcome.status == Status::failed) {
    std::cout << std::flush;
    throw RunError(outcome.reason);
  }
  const Performance& run = outcome.performance;
  std::cout << fmt::format(
      "done     {} steps at {:.3g} Gcell/s, {} in all\n"
      "bound by {}: {}\n"
      "picture  {}\n",
      outcome.reached.step - outcome.first_step, run.gcells_per_second,
      format_duration(run.total_seconds), run.bound_by, run.advice,
      (problem.output.directory / output_names::preview).string());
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

ExitStatus run_deck(const DeckArguments& deck, const std::optional<std::string>& walltime,
                    Ranks& ranks) {
  const auto start = std::chrono::steady_clock::now();
  const int cores = share_cores(ranks);
  const Machine machine{.threads_beside_gpu = cpu_threads_beside_gpu(cores)};
  Problem problem(deck.file, deck.overrides, ranks);
  Supervision supervision{.resume = deck.resume};
  if (ranks.leads()) {
    supervision.limit = find_time_limit(walltime, start, print_warning);
    supervision.warn = print_warning;
    print_all("warning", problem.deck.warnings());
  }
  const Job job = plan_job(problem, Purpose::run, machine);
  const std::vector<std::string> notes = notes_of_all(job, ranks);
  if (ranks.leads()) {
    print_all("note", notes);
    print_plan(problem, job);
  }
  const Outcome outcome = run_supervised(problem, job, supervision);
  if (ranks.leads()) {
    print_outcome(problem, outcome);
    std::cout << std::flush;
  }
  return outcome.status == Status::stopped ? ExitStatus::stopped : ExitStatus::done;
}

}  // namespace

ExitStatus run_command(const DeckArguments& deck, const RunOptions& options) {
  defer_stop_signals();
  Ranks ranks =
      start_ranks(options.mpi, [](const std::string& note) { print_all("note", {note}); });
  ExitStatus status = ExitStatus::done;
  try {
    ranks.together([&] { status = run_deck(deck, options.walltime, ranks); });
  } catch (const std::exception& error) {
    status =
        report_failure(error, ranks.leads());  // While the other ranks still wait for this one.
  }
  return status;
}

ExitStatus plan_command(const DeckArguments& deck, const PlanOptions& options) {
  const std::optional<std::string>& assumed_gpu = options.assumed_gpu;
  const Machine machine{.assumed_gpu_bytes = assumed_gpu ? parse_bytes(*assumed_gpu) : std::nullopt,
                        .assumed_neighbours = options.ranks_per_node};
  if (assumed_gpu && !machine.assumed_gpu_bytes) {
    throw InputError(fmt::format(
        "command line: --assume-gpu: '{}' is not a size; give one with its unit, such as 80GiB",
        *assumed_gpu));
  }
  Ranks alone;
  Problem problem(deck.file, deck.overrides, alone, options.ranks);
  const Job job = plan_job(problem, Purpose::plan, machine);
  const OutputFolder folder(problem.output.directory);
  const Index first_step = deck.resume ? resumed_step(problem, folder) : 0;
  // Only warnings: a plan is often made on a login node, for a larger machine.
  std::vector<std::string> warnings = shortages(problem, job, folder);
  warnings.insert(warnings.begin(), problem.deck.warnings().begin(), problem.deck.warnings().end());
  print_all("warning", warnings);
  print_all("note", job.notes);
  if (options.as_json) {
    std::cout << plan_json(problem, job, first_step, warnings);
  } else {
    print_plan(problem, job);
    print_resumed(first_step);
  }
  return ExitStatus::done;
}

}  // namespace spillway
