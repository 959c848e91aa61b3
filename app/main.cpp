#include <csignal>
#include <iostream>

#include <CLI/CLI.hpp>
#include <fcntl.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "app/bench_decks.hpp"
#include "app/caller.hpp"
#include "app/commands.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "engine/host_memory.hpp"

namespace spillway {
namespace {

constexpr const char* examples = R"(Examples:
  spillway example heat_sphere
  spillway run heat_sphere.toml
  spillway run heat_sphere.toml run.backend=cpu 'grid.shape=[64,64,64]'
  spillway run heat_sphere.toml checkpoint.every=100 --resume --walltime 1:30:00
  spillway plan heat_sphere.toml run.gpu_memory=12MiB
  spillway compare first/final.h5 second/final.h5 --tolerance 1e-4

Exit status: 0 done, 1 compare found a difference, 2 bad input, 3 the run failed,
75 stopped early with a checkpoint.
Every deck key is in docs/keys.md, and in what `spillway schema` prints.)";

CLI::App* add_deck_command(CLI::App& app, const char* name, const char* purpose,
                           DeckArguments& deck) {
  CLI::App* command = app.add_subcommand(name, purpose);
  command->add_option("DECK", deck.file, "The TOML file that describes the problem")->required();
  command->add_flag("--resume", deck.resume,
                    "Continue from the newest good checkpoint, or start afresh if there is none");
  command->add_option("--caller", deck.caller, "The Python package's socket")->group("");
  // Overrides are left over, not parsed: CLI11 would split [64,64,64] at its commas.
  command->allow_extras();
  command->footer(std::string("After DECK, each key=value overrides a key of the deck.\n\n") +
                  examples);
  command->parse_complete_callback([command, &deck] { deck.overrides = command->remaining(); });
  return command;
}

const CLI::App* add_bench_command(CLI::App& app, BenchOptions& options) {
  CLI::App* command = app.add_subcommand(
      "bench", "Measure this machine's ceilings, and each equation against them");
  std::vector<std::string> names;
  for (const BenchDeck& deck : bench_decks()) {
    names.push_back(deck.name);
  }
  command->add_option("--only", options.only, "Leave out the rest")->check(CLI::IsMember(names));
  command->add_option("--size", options.size, "Of the largest grids")->type_name("SIZE");
  command->add_flag("--cpu", options.on_cpu, "Leave any GPU alone");
  command->add_flag("--managed", options.managed,
                    "Check managed memory too. It can hang a shared GPU");
  command->add_flag("--json", options.as_json, "Print the results as JSON");
  return command;
}

/// For commands whose result is what they print.
ExitStatus printed(ExitStatus status) {
  if (status == ExitStatus::done && (!std::cout.flush() || std::ferror(stdout) != 0)) {
    throw RunError("cannot write to standard output; it is closed, or its disk is full");
  }
  return status;
}

/// A closed one's number would go to the next file that is opened, and so would its text. Writing
/// to it still fails.
void occupy_standard_descriptors() {
  int descriptor = 0;
  do {
    descriptor = open("/dev/null", O_RDONLY);
  } while (descriptor >= 0 && descriptor <= STDERR_FILENO);
  if (descriptor >= 0) {
    close(descriptor);
  }
}

std::string out_of_memory() {
  const MemoryLimit memory = available_host_memory();
  return fmt::format(
      "out of host memory, of which {} is available {}; ask for more, make grid.shape smaller, or "
      "lay its longest side along z or y",
      format_bytes(memory.bytes), memory.source);
}

ExitStatus dispatch(int count, char** arguments) {
  CLI::App app("Solves PDEs on grids larger than GPU memory.", "spillway");
  app.set_version_flag("--version", "spillway " + std::string(version));
  app.require_subcommand(0, 1);  // So that a mistyped command is named in the message.

  DeckArguments deck;
  CLI::App* run = add_deck_command(app, "run", "Run a deck and write its output folder", deck);
  RunOptions running;
  run->add_option("--walltime", running.walltime,
                  "Stop with a checkpoint before this much time has passed")
      ->type_name("H:MM:SS");
  run->add_flag(
      "--overwrite", running.overwrite,
      "Start afresh even over an unfinished run, or if the disk cannot keep earlier results");
  const CLI::Option* mpi =
      run->add_flag("--mpi,!--no-mpi")->description("Join, or ignore, a launcher's other ranks");
  CLI::App* plan = add_deck_command(
      app, "plan",
      "Check a deck and print its time step, memory, disk and tiling, without running it", deck);
  PlanOptions planning;
  plan->add_flag("--json", planning.as_json, "Print the plan as JSON");
  plan->add_flag("--picture", planning.picture, "Draw model.png in the output folder");
  plan->add_option("--assume-gpu", planning.assumed_gpu,
                   "With no GPU here and no run.gpu_memory, plan for one with this much memory")
      ->type_name("SIZE");
  plan->add_option("--ranks", planning.ranks, "Plan for one of so many MPI ranks, each with a GPU")
      ->check(CLI::Range(1, 1'000'000));
  plan->add_option("--ranks-per-node", planning.ranks_per_node, "So many share run.host_memory")
      ->check(CLI::Range(1, 1'000'000));

  CLI::App* compare =
      app.add_subcommand("compare", "Compare two HDF5 outputs, bit for bit by default");
  std::string first;
  std::string second;
  std::optional<double> tolerance;
  compare->add_option("A.h5", first, "One file")->required();
  compare->add_option("B.h5", second, "The other")->required();
  compare->add_option("--tolerance", tolerance, "The largest absolute difference that passes");

  BenchOptions benching;
  const CLI::App* bench = add_bench_command(app, benching);
  const CLI::App* info = app.add_subcommand(
      "info", "Print the version, build options, devices and usable memory modes");
  CLI::App* example =
      app.add_subcommand("example", "Write a shipped deck to start from, or list them");
  std::optional<std::string> example_name;
  std::optional<std::string> example_file;
  example->add_option("NAME", example_name, "Such as heat_rod");
  example->add_option("FILE", example_file, "Where to write it, in place of NAME.toml");
  const CLI::App* schema =
      app.add_subcommand("schema", "Print a JSON Schema of the deck, for editors");
  app.footer(examples);
  app.failure_message([](const CLI::App*, const CLI::Error& error) {
    return "error: " + std::string(error.what()) +
           "\nThe commands are run, plan, compare, bench, info, example and schema; --help "
           "explains each.\n";
  });

  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? printed(ExitStatus::done) : ExitStatus::bad_input;
  }
  if (run->parsed()) {
    running.mpi = mpi->empty() ? std::nullopt : std::optional(mpi->as<bool>());
    return run_command(deck, running);
  }
  if (plan->parsed()) {
    return printed(plan_command(deck, planning));
  }
  if (compare->parsed()) {
    return printed(compare_command(first, second, tolerance));
  }
  if (bench->parsed()) {
    return printed(bench_command(benching));
  }
  if (info->parsed()) {
    return printed(info_command());
  }
  if (example->parsed()) {
    return printed(example_command(example_name, example_file));
  }
  if (schema->parsed()) {
    return printed(schema_command());
  }
  std::cerr << app.help();
  return ExitStatus::bad_input;
}

}  // namespace

ExitStatus report_failure(const std::exception& error, bool aloud) {
  if (aloud) {
    const std::string text =
        dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? out_of_memory() : error.what();
    std::cerr << "error: " << text << '\n';
    tell_caller("error", {{"text", text}});
  }
  return dynamic_cast<const InputError*>(&error) != nullptr ? ExitStatus::bad_input
                                                            : ExitStatus::failed;
}

}  // namespace spillway

int main(int count, char** arguments) {
  spillway::occupy_standard_descriptors();
  std::signal(SIGXFSZ, SIG_IGN);  // A file-size limit then fails the write, which is reported.
  spillway::keep_heap_small();
  try {
    return static_cast<int>(spillway::dispatch(count, arguments));
  } catch (const std::exception& error) {
    return static_cast<int>(spillway::report_failure(error));
  }
}
