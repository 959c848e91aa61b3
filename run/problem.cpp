#include "run/problem.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/host_memory.hpp"
#include "run/identity.hpp"
#include "run/sections/keys.hpp"
#include "run/sections/statistic_section.hpp"
#include "run/survey/survey_output.hpp"
#include "run/workload.hpp"
#include "solvers/sections/grid_section.hpp"
#include "solvers/sections/keys.hpp"

namespace spillway {
namespace {

Ranks& ranks_sharing_output(const Deck& deck, Ranks& ranks) {
  const DeckValue key = deck.root()["output"]["directory"];
  ranks.keep_with((std::filesystem::absolute(read_output_directory(deck.root()["output"])) / "")
                      .lexically_normal());

  std::string settings;
  for (const auto& [name, value] : deck.values()) {
    settings += name.starts_with("run.") || name == key.key() ? "" : name + value;
  }
  const std::vector<std::size_t> hashes = ranks.values(std::hash<std::string>()(settings));
  if (hashes[ranks.rank()] != hashes.front()) {
    key.refuse(
        "rank 0 writes to the same folder from another deck; only [run] may differ between them");
  }
  return ranks;
}

std::unique_ptr<Equation> read_decks_equation(Deck& deck, const RunSettings& run, Ranks& ranks,
                                              const ProblemOptions& options) {
  const DeckValue root = deck.root();
  // A survey makes its choices afresh, and its checkpoints only check them.
  if (ranks.lead_says(options.resume) && !root["survey"] && !root["gradient"]) {
    continue_newest_checkpoint(deck, OutputFolder(read_output_directory(root["output"])), ranks);
  }
  const EarlyCheck check_early = [&](const Grid& grid, Index least_cell_bytes) {
    const OutputSettings output = read_output(root["output"], grid);
    read_checkpoint(root["checkpoint"]);
    if (options.check_outline) {
      options.check_outline(
          {deck, ranks, run, output, grid,
           static_cast<double>(grid.cells()) * static_cast<double>(least_cell_bytes)});
    }
  };
  try {
    return read_equation(options.equations, {root, ranks, check_early}, schema::common_sections());
  } catch (const std::bad_alloc&) {
    const MemoryLimit memory = available_host_memory();
    root["grid"]["shape"].refuse(fmt::format(
        "checking the fields takes more host memory than the {} that is available {}, since they "
        "are read in whole rows along x; lay the grid's longest side along z, make the grid "
        "smaller, or ask for more memory",
        format_bytes(memory.bytes), memory.source));
  }
}

void check_ranks(const Workload& workload, const DeckValue& key) {
  if (!workload.allows_pass(1)) {
    const Index each = workload.least_owned(1);
    key.refuse(fmt::format(
        "{} ranks are too many for {} stored planes, since each needs {}; start at most {}",
        workload.portion.count, workload.planes, each, std::max<Index>(workload.planes / each, 1)));
  }
}

}  // namespace

Problem::Problem(const std::filesystem::path& file, const std::vector<std::string>& overrides,
                 Ranks& all_ranks, const ProblemOptions& options)
    : deck(file, overrides,
           {{"time", {"end", "steps"}},
            {"output", {"every", "interval"}},
            {"receivers", schema::points().names()},
            {"source", schema::points().names()},
            {"survey", schema::points().with({{"file"}}).names()},
            {"gradient", {"observed", "adjoint_source"}},
            {"shape", schema::solids().names()}},
           options.request),
      ranks(ranks_sharing_output(deck, all_ranks)),
      run(read_run(deck.root()["run"])),
      equation(read_decks_equation(deck, run, ranks, options)),
      phases(*equation),
      shot_sharers(options.planned_ranks.value_or(ranks.size())),
      portion(equation->survey ? Portion{}
                               : (options.planned_ranks
                                      ? Portion{*options.planned_ranks / 2, *options.planned_ranks}
                                      : ranks.portion())),
      output(read_output(deck.root()["output"], grid())),
      checkpoint(read_checkpoint(deck.root()["checkpoint"])),
      history(*equation, phases, owned(), output.history_every),
      snapshots(*equation, phases, owned(), deck.root()["output"], output),
      recorders{&history, &snapshots} {
  const DeckValue root = deck.root();
  if (equation->survey) {
    probes.emplace(*equation, owned(), root["receivers"]);  // It only describes the traces.
    check_survey_output(*this);
    recorders.clear();
    return;
  }
  if (equation->stored.layout.swapped()) {
    root["grid"][swapped_key].choose_again(1);
  }
  if (output.history_every && phases.has_checks()) {
    root["output"]["history_every"].warn("has no effect: there is a row for each check");
  }
  if (!equation->receivers.positions.empty()) {
    recorders.push_back(&probes.emplace(*equation, owned(), root["receivers"]));
  }
  std::vector<StatisticSpec> specs =
      read_statistics(root["statistic"], *equation, checkpoint.final);
  specs.insert(specs.begin(), equation->statistics.begin(), equation->statistics.end());
  for (const StatisticSpec& spec : specs) {
    recorders.push_back(&statistics.emplace_back(*equation, spec, output.cells));
  }
  workload = workload_of(*equation, recorders, portion);
  check_ranks(workload, root["grid"]["shape"]);
}

Index Problem::cell_bytes() const {
  Index bytes = 0;
  for (const ArraySpec& array : workload.arrays) {
    bytes += array.plane_bytes;
  }
  return bytes / equation->stored.layout.plane_stride();
}

double Problem::disk_bytes() const {
  const Index steps = clock().steps;
  return disk_bytes_with((checkpoint.every ? (steps - 1) / *checkpoint.every : 0) +
                         (checkpoint.wall_interval ? max_steps : 0) + (checkpoint.final ? 1 : 0));
}

double Problem::resumable_disk_bytes() const {
  return disk_bytes_with(max_steps);
}

double Problem::disk_bytes_with(Index checkpoints) const {
  constexpr double pictures_and_summary = 160 << 10;
  constexpr Index most_at_once = 3;  // The two that are kept, and the one being written.
  double bytes = pictures_and_summary;
  if (equation->survey) {  // Each rank keeps one checkpoint of an unfinished batch, and writes the
                           // next.
    return bytes + survey_disk_bytes(*this) +
           static_cast<double>(std::clamp<Index>(checkpoints, 0, 2) * shot_sharers) *
               checkpoint_bytes(0);
  }
  for (const Recorder* recorder : recorders) {
    bytes += recorder->disk_bytes() + static_cast<double>(recorder->hdf5_files()) * deck_bytes_;
  }
  return bytes + static_cast<double>(std::clamp<Index>(checkpoints, 0, most_at_once)) *
                     checkpoint_bytes(clock().steps);
}

double Problem::checkpoint_bytes(Index step) const {
  constexpr Index header_bytes = 768;           // HDF5 has one for each dataset.
  double bytes = (16 << 10) + 2 * deck_bytes_;  // It holds the deck, and the settings once more.
  for (const SavedField& saved : saved_fields(*equation)) {
    bytes += static_cast<double>(saved.shape.file_bytes() + 4 * saved.shape.planes + header_bytes);
  }
  for (const SavedValues& saved : equation->saved_values()) {
    bytes += static_cast<double>(saved.values.size_bytes());
  }
  for (const Recorder* recorder : recorders) {
    bytes += recorder->saved_bytes(step);
  }
  return bytes;
}

bool Problem::writes(const std::string& name) const {
  if (equation->survey) {
    return output_names::is_always_written(name) || survey_writes(*this, name);
  }
  if (const std::optional<Index> step = output_names::step_in(name, output_names::checkpoint)) {
    return *step <= clock().steps;  // It may be stopped at any.
  }
  return output_names::is_always_written(name) ||
         std::ranges::any_of(recorders, [&](const Recorder* one) { return one->writes(name); });
}

}  // namespace spillway
