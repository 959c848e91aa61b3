#include "solvers/run/admission.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include "core/text.hpp"
#include "engine/host_memory.hpp"

namespace spillway {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> input_files(const Deck& deck) {
  std::vector<fs::path> files{deck.file()};
  for (const auto& [key, file] : deck.inputs()) {
    files.push_back(file);
  }
  return files;
}

void check_trace(const fs::path& trace, const Problem& problem, const OutputFolder& folder) {
  check_creatable(trace);
  const fs::path place = fs::weakly_canonical(fs::absolute(trace));
  const fs::path output = fs::weakly_canonical(fs::absolute(folder.path()) / "name").parent_path();
  const std::vector<fs::path> inputs = input_files(problem.deck);
  const bool is_input = std::any_of(inputs.begin(), inputs.end(), [&](const fs::path& input) {
    return fs::weakly_canonical(fs::absolute(input)) == place;
  });
  if (is_input || fs::is_directory(place) || place == output || !trace.has_filename() ||
      (place.parent_path() == output && OutputFolder::is_output_name(place.filename()))) {
    throw InputError(
        fmt::format("{} is a folder, an input or another output; give a name of its own, such as "
                    "\"trace.json\"",
                    trace.string()));
  }
}

bool same_disk(const fs::path& first, const fs::path& second) {
  struct stat one {};
  struct stat other {};
  return stat(nearest_existing(first).c_str(), &one) == 0 &&
         stat(nearest_existing(second).c_str(), &other) == 0 && one.st_dev == other.st_dev;
}

std::optional<std::string> scratch_shortage(const Problem& problem, const Job& job,
                                            const OutputFolder& folder) {
  const fs::path scratch = job.plan.scratch.value_or(".");
  const auto free = static_cast<double>(fs::space(nearest_existing(scratch)).available);
  const auto needed = static_cast<double>(problem.ranks.sum_on_machine(job.scratch_bytes, scratch));
  if (!job.plan.scratch) {
    return std::nullopt;
  }
  // An earlier run's output makes room for this one's, but only after the grid is loaded.
  const bool crowded = problem.ranks.leads() && same_disk(scratch, folder.path()) &&
                       needed + problem.disk_bytes() > static_cast<double>(folder.free_bytes());
  if (needed <= free && !crowded) {
    return std::nullopt;
  }
  return problem.deck.root()["run"]["scratch"].message(fmt::format(
      "the grid needs {} of disk{}, but only {} is free for {}; choose another disk, {}or make the "
      "grid smaller",
      format_bytes(needed),
      crowded ? fmt::format(" and the output {} more", format_bytes(problem.disk_bytes())) : "",
      format_bytes(free), scratch.string(),
      problem.workload.ghosts_above() ? "lower run.steps_per_pass for fewer ghost planes, " : ""));
}

}  // namespace

void check_destinations(const Problem& problem, OutputFolder& folder) {
  const DeckValue deck = problem.deck.root();
  if (const auto& scratch = problem.run.wishes.scratch) {
    deck["run"]["scratch"].blame([&] { check_creatable(*scratch / "file"); });
  }
  if (!problem.ranks.leads()) {
    return;
  }
  deck["output"]["directory"].blame([&] { folder.check(input_files(problem.deck)); });
  if (problem.run.trace) {
    deck["run"]["trace"].blame([&] { check_trace(*problem.run.trace, problem, folder); });
  }
}

std::vector<std::string> shortages(const Problem& problem, const Job& job,
                                   const OutputFolder& folder) {
  const DeckValue deck = problem.deck.root();
  std::vector<std::string> found;
  const MemoryLimit memory = available_host_memory();
  if (const Index needed = problem.ranks.sum_on_machine(job.host_bytes); needed > memory.bytes) {
    const DeckValue repeat = deck["image"]["repeat"];
    found.push_back(
        (repeat ? repeat : deck["grid"]["shape"])
            .message(fmt::format(
                "a run on {} cells needs {} of host memory, but only {} is available {}; "
                "{}{}, make the grid smaller, or ask for more memory",
                format_shape(problem.info().grid.shape), format_bytes(needed),
                format_bytes(memory.bytes), memory.source,
                job.plan.cpu_planes > 0 ? "set run.cpu_share = 0, " : "",
                job.plan.scratch ? "lower run.host_memory" : "set run.scratch to a folder")));
  }
  if (std::optional<std::string> shortage = scratch_shortage(problem, job, folder)) {
    found.push_back(std::move(*shortage));
  }
  if (!problem.ranks.leads()) {
    return found;
  }
  if (const Index free = folder.free_bytes(); problem.disk_bytes() > static_cast<double>(free)) {
    found.push_back(deck["output"]["directory"].message(fmt::format(
        "the output needs {} of disk, but only {} is available for {}; raise output.every, write "
        "less with output.slice, crop, stride or final = false, {}or choose another disk",
        format_bytes(problem.disk_bytes()), format_bytes(free), folder.path().string(),
        deck["checkpoint"]
            ? fmt::format(
                  "do without checkpoints (up to three of {}) by 'checkpoint={{final=false}}', ",
                  format_bytes(problem.checkpoint_bytes(problem.info().clock.steps)))
            : "")));
  }
  return found;
}

}  // namespace spillway
