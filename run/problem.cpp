#include "run/problem.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/host_memory.hpp"
#include "run/identity.hpp"
#include "solvers/registry.hpp"

namespace spillway {
namespace {

std::filesystem::path output_directory(const Deck& deck) {
  const DeckValue key = deck.root()["output"]["directory"];
  return key ? key.text() : OutputSettings().directory.string();
}

Ranks& ranks_sharing_output(const Deck& deck, Ranks& ranks) {
  const DeckValue key = deck.root()["output"]["directory"];
  ranks.keep_with((std::filesystem::absolute(output_directory(deck)) / "").lexically_normal());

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

std::unique_ptr<Equation> read_shared_equation(Deck& deck, const RunSettings& run, bool resume,
                                               Workload& workload, Ranks& ranks,
                                               const RunOutlineCheck& check_outline) {
  if (ranks.lead_says(resume)) {
    continue_newest_checkpoint(deck, OutputFolder(output_directory(deck)), ranks);
  }
  const DeckValue root = deck.root();
  const EarlyCheck check_early = [&](const Grid& grid, Index least_cell_bytes) {
    const OutputSettings output = read_output(root["output"], grid);
    read_checkpoint(root["checkpoint"]);
    if (check_outline) {
      check_outline({deck, ranks, run, output, grid,
                     static_cast<double>(grid.cells()) * static_cast<double>(least_cell_bytes)});
    }
  };
  std::unique_ptr<Equation> equation;
  try {
    equation =
        read_equation(root, {"grid", "output", "checkpoint", "run"}, workload, ranks, check_early);
  } catch (const std::bad_alloc&) {
    const MemoryLimit memory = available_host_memory();
    root["grid"]["shape"].refuse(fmt::format(
        "checking the fields takes more host memory than the {} that is available {}, since they "
        "are read in whole rows along x; lay the grid's longest side along z, make the grid "
        "smaller, or ask for more memory",
        format_bytes(memory.bytes), memory.source));
  }
  if (!workload.allows_pass(1)) {
    const Index each = workload.stages(1) * workload.reach;
    deck.root()["grid"]["shape"].refuse(fmt::format(
        "{} ranks are too many for {} stored planes, since each needs {}; start at most {}",
        workload.portion.count, workload.planes, each, std::max<Index>(workload.planes / each, 1)));
  }
  return equation;
}

}  // namespace

Problem::Problem(const std::filesystem::path& file, const std::vector<std::string>& overrides,
                 Ranks& all_ranks, bool resume, std::optional<int> planned_ranks,
                 const RunOutlineCheck& check_outline)
    : deck(file, overrides,
           {{"time", {"end", "steps"}},
            {"receivers", position_keys()},
            {"source", position_keys()}}),
      ranks(ranks_sharing_output(deck, all_ranks)),
      run(read_run(deck.root()["run"])),
      workload{.portion =
                   planned_ranks ? Portion{*planned_ranks / 2, *planned_ranks} : ranks.portion()},
      equation(read_shared_equation(deck, run, resume, workload, ranks, check_outline)),
      output(read_output(deck.root()["output"], info().grid)),
      checkpoint(read_checkpoint(deck.root()["checkpoint"])),
      history(*equation, workload.owned(), output.history_every),
      snapshots(*equation, workload.owned(), output),
      recorders{&history, &snapshots} {
  if (Iteration* iteration = equation->iteration()) {
    recorders.insert(recorders.begin(), &iteration->monitor());
    if (output.history_every) {
      deck.root()["output"]["history_every"].warn("has no effect: there is a row for each check");
    }
  }
  if (!info().receivers.positions.empty()) {
    recorders.push_back(&probes.emplace(*equation, workload.owned(), workload.tables));
  }
  workload.most_cuts = [this](Index steps) {
    Index cuts = 0;
    for (const Recorder* recorder : recorders) {
      cuts += recorder->sees_within_stages() ? 0 : recorder->most_due(steps);
    }
    return cuts;
  };
  workload.record_bytes = [this](Index steps) {
    return RecordedPass::most_bytes(workload, recorders, steps);
  };
}

double Problem::disk_bytes() const {
  const Index steps = info().clock.steps;
  return disk_bytes_with((checkpoint.every ? (steps - 1) / *checkpoint.every : 0) +
                         (checkpoint.wall_interval ? max_steps : 0) + (checkpoint.final ? 1 : 0));
}

double Problem::resumable_disk_bytes() const {
  return disk_bytes_with(max_steps);
}

double Problem::disk_bytes_with(Index checkpoints) const {
  constexpr double pictures_and_summary = 128 << 10;
  constexpr Index most_at_once = 3;  // The two that are kept, and the one being written.
  double bytes = pictures_and_summary;
  for (const Recorder* recorder : recorders) {
    bytes += recorder->disk_bytes() + static_cast<double>(recorder->hdf5_files()) * deck_bytes_;
  }
  return bytes + static_cast<double>(std::clamp<Index>(checkpoints, 0, most_at_once)) *
                     checkpoint_bytes(info().clock.steps);
}

double Problem::checkpoint_bytes(Index step) const {
  double bytes = (16 << 10) + 2 * deck_bytes_;  // It holds the deck, and the settings once more.
  for (const SavedArray& saved : equation->state(step)) {
    bytes += static_cast<double>(saved.shape.file_bytes() + 4 * saved.shape.planes);
  }
  for (const Recorder* recorder : recorders) {
    bytes += recorder->saved_bytes(step);
  }
  return bytes;
}

bool Problem::writes(const std::string& name) const {
  if (const std::optional<Index> step = output_names::step_in(name, output_names::checkpoint)) {
    return *step <= info().clock.steps;  // It may be stopped at any.
  }
  return output_names::is_always_written(name) ||
         (name == output_names::peak_picture && equation->peak_array()) ||
         std::ranges::any_of(recorders, [&](const Recorder* one) { return one->writes(name); });
}

}  // namespace spillway
