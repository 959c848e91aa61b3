#include "run/admission.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include "core/text.hpp"
#include "engine/host_memory.hpp"

namespace spillway {
namespace {

namespace fs = std::filesystem;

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
  // An earlier run's output can make room for this one's, but only after the grid is loaded.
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

DeckValue size_key(const Deck& deck) {
  const DeckValue repeat = deck.root()["image"]["repeat"];
  return repeat ? repeat : deck.root()["grid"]["shape"];
}

/// The most of the grid that this rank's GPU could hold in the host's place.
Index gpu_room(const RunSettings& run, const Machine& machine, Ranks& ranks) {
  const int turn = turn_on_machine(ranks);
  if (run.backend == Backend::cpu) {
    return 0;
  }
  if (run.gpu_memory || run.backend == Backend::kokkos) {
    return run.gpu_memory.value_or(0);
  }
  const std::unique_ptr<Device> gpu = machine.find_cuda(turn).device;
  return gpu ? gpu->info().free_bytes.value_or(0) : 0;
}

void check_least_room(const RunOutline& outline, const Machine& machine) {
  const double own = outline.least_bytes / outline.ranks.size();
  const std::string cells = format_shape(outline.grid.shape);
  const Index on_gpu = gpu_room(outline.run, machine, outline.ranks);
  if (const auto& scratch = outline.run.overrides.scratch) {
    if (const auto free = static_cast<double>(fs::space(nearest_existing(*scratch)).available);
        own > free) {
      outline.deck.root()["run"]["scratch"].refuse(fmt::format(
          "the grid needs at least {} of disk, but only {} is free for {}; choose another disk, or "
          "make the grid smaller",
          format_bytes(own), format_bytes(free), scratch->string()));
    }
    return;
  }
  MemoryLimit memory = available_host_memory();
  if (outline.run.host_memory.value_or(memory.bytes) < memory.bytes) {
    memory = {*outline.run.host_memory, "within run.host_memory"};
  }
  if (own > static_cast<double>(memory.bytes) + static_cast<double>(on_gpu)) {
    size_key(outline.deck)
        .refuse(fmt::format("a run on {} cells needs {} of host memory or more, but only {} is "
                            "available {}; set run.scratch to a folder, make the grid smaller, or "
                            "ask for more memory",
                            cells, format_bytes(own), format_bytes(memory.bytes), memory.source));
  }
}

void check_least_disk(const RunOutline& outline, const OutputFolder& folder) {
  const OutputSettings& output = outline.output;
  const Index field = cell_count(shape_of(output.cells)) * value_bytes(outline.grid.precision);
  if ((output.final || output.has_snapshots()) && field > folder.free_bytes()) {
    outline.deck.root()["output"]["directory"].refuse(fmt::format(
        "the output needs {} of disk or more, but only {} is available for {}; write less with "
        "output.slice, crop, stride or final = false, or choose another disk",
        format_bytes(field), format_bytes(folder.free_bytes()), folder.path().string()));
  }
}

}  // namespace

void admit_outline(const RunOutline& outline, const Machine& machine, Succession succession) {
  OutputFolder folder(outline.output.directory);
  check_destinations(outline.deck, outline.run, outline.ranks, folder);
  check_least_room(outline, machine);
  if (!outline.ranks.leads()) {
    return;
  }
  check_least_disk(outline, folder);
  refuse_first(obstacles(outline.deck, folder, output_names::is_always_written, succession));
}

std::vector<std::string> shortages(const Problem& problem, const Job& job,
                                   const OutputFolder& folder) {
  const DeckValue deck = problem.deck.root();
  std::vector<std::string> found;
  const MemoryLimit memory = available_host_memory();
  if (const Index needed = problem.ranks.sum_on_machine(job.host_bytes); needed > memory.bytes) {
    found.push_back(
        size_key(problem.deck)
            .message(fmt::format(
                "a run on {} cells needs {} of host memory, but only {} is available {}; "
                "{}{}, make the grid smaller, or ask for more memory",
                format_shape(problem.grid().shape), format_bytes(needed),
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
                  format_bytes(problem.checkpoint_bytes(problem.clock().steps)))
            : "")));
  }
  return found;
}

std::optional<std::string> stop_shortage(const Problem& problem, const OutputFolder& folder) {
  const auto free = static_cast<double>(folder.free_bytes() - folder.preserved_bytes({}));
  if (problem.disk_bytes() > free || problem.resumable_disk_bytes() <= free) {
    return std::nullopt;
  }
  return problem.deck.root()["output"]["directory"].message(
      fmt::format("if this run is stopped, its checkpoint needs {}, and a batch job keeps up to "
                  "three; but only {} of disk is free beside the output in {}, so its work "
                  "could be lost",
                  format_bytes(problem.checkpoint_bytes(problem.clock().steps)),
                  format_bytes(free - problem.disk_bytes()), folder.path().string()));
}

}  // namespace spillway
