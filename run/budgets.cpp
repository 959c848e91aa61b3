#include "run/budgets.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/host_memory.hpp"

namespace spillway {
namespace {

std::string for_ranks(Index ranks) {
  return ranks > 1 ? fmt::format(" for the {} ranks that share it", ranks) : "";
}

}  // namespace

// Free memory is read between two meetings: after every rank has its GPU, and before any allocates.
Budgets::Budgets(const Problem& problem, const Device* gpu, std::optional<int> assumed_neighbours,
                 std::vector<std::string>& notes)
    : problem_(problem),
      notes_(notes),
      gpu_key_(gpu != nullptr ? "gpu " + gpu->info().identity : ""),
      ranks_on_gpu_(std::ssize(problem.ranks.neighbours(gpu_key_))),
      gpu_(gpu != nullptr ? std::optional(gpu->info()) : std::nullopt),
      available_(available_host_memory().bytes),
      ranks_on_host_(assumed_neighbours.value_or(std::ssize(problem.ranks.neighbours()))) {}

Index Budgets::whole_gpu_bytes() const {
  const std::optional<Index> asked = problem_.run.gpu_memory;
  const std::optional<Index> free = gpu_->free_bytes;
  const DeckValue key = problem_.deck.root()["run"]["gpu_memory"];
  if (!asked && !free) {
    key.refuse(
        fmt::format("missing; {} cannot say how much memory is free, so give a size", gpu_->name));
  }
  if (asked && free && *asked > *free) {
    notes_.push_back(key.message(
        fmt::format("only {} is free on {}; using that", format_bytes(*free), gpu_->name)));
    return *free;
  }
  return asked ? *asked : *free;
}

Index Budgets::working_bytes() const {
  Index bytes = (Index{16} << 20) + 2 * problem_.workload.tables.size() +
                std::min<Index>(32 * problem_.equation->stored.cells(), Index{256} << 20) +
                problem_.equation->lead_bytes / ranks_on_host_;
  for (const Recorder* recorder : problem_.recorders) {
    bytes += recorder->host_bytes();
  }
  return bytes;
}

Index Budgets::reserve() const {
  constexpr Index gpu_runtime_bytes = Index{512} << 20;
  return working_bytes() + (gpu_ && !gpu_->uses_host_memory ? gpu_runtime_bytes : 0);
}

Index Budgets::host_bytes() const {
  const RunSettings& run = problem_.run;
  if (!run.host_memory && !run.overrides.scratch) {
    return Budget().host_bytes;
  }
  const Index bound = run.host_memory.value_or(available_ / 2) / ranks_on_host_;
  return std::max(bound - reserve(), bound / 2);
}

Index Budgets::host_bound() const {
  return problem_.run.host_memory.value_or(Budget().host_bytes) / ranks_on_host_;
}

Budget Budgets::with_gpu(Index whole) const {
  const Index own = whole / ranks_on_gpu_;
  if (!problem_.run.overrides.scratch) {
    return {own};
  }
  const Index taken = gpu_ && gpu_->uses_host_memory ? std::min(own, host_bytes() / 2) : 0;
  return {taken > 0 ? taken : own, host_bytes() - taken};
}

void Budgets::refuse(const PlanOverrides& overrides, std::optional<Index> whole_gpu) const {
  const Footprint least = least_footprint(
      problem_.workload, problem_.equation->turns_in(problem_.clock().steps), overrides);
  const bool resident = overrides.memory == MemoryMode::device;
  const std::string thinner = overrides.slab || overrides.steps_per_pass
                                  ? ", or lower run.slab and run.steps_per_pass"
                                  : "";
  const Index needed = least.gpu_bytes * ranks_on_gpu_;
  if (!whole_gpu || needed <= *whole_gpu) {
    const bool on_host = gpu_ && gpu_->uses_host_memory;
    const Index arrays =
        on_host ? 2 * std::max(least.host_bytes, least.gpu_bytes) : least.host_bytes;
    refuse_host(arrays + reserve(), "raise it, lay the grid's longest side along z or y" + thinner);
  }
  problem_.deck.root()["run"]["gpu_memory"].refuse(fmt::format(
      "{} of GPU memory is too small for {}, which needs at least {} ({} bytes){}; {}{}",
      format_bytes(*whole_gpu), resident ? "the whole grid" : "one tile",
      format_bytes_at_least(needed), needed, for_ranks(ranks_on_gpu_),
      whole_gpu == problem_.run.gpu_memory ? "raise it" : "use a larger or idler GPU",
      resident ? ", or set run.memory = \"staged\"" : thinner));
}

void Budgets::refuse_host(Index least, const std::string& cure) const {
  problem_.deck.root()["run"]["host_memory"].refuse(
      fmt::format("{} of host memory is too little: the run may need {}{}; {}",
                  format_bytes(problem_.run.host_memory.value_or(available_ / 2)),
                  format_bytes_at_least(least * ranks_on_host_), for_ranks(ranks_on_host_), cure));
}

void Budgets::check_host(Index array_bytes) const {
  const Index all = array_bytes + working_bytes();
  if (all <= host_bound()) {
    return;
  }
  if (array_bytes > host_bound()) {
    refuse_host(all, "raise it, or set run.scratch to a folder, to keep the grid in files there");
  }
  notes_.push_back(problem_.deck.root()["run"]["host_memory"].message(
      fmt::format("the grid keeps to it, but with the program and its buffers for input and "
                  "output the run may take {}",
                  format_bytes(all * ranks_on_host_))));
}

Index Budgets::fullest_gpu(Index own_bytes, Index lingering_bytes) const {
  const Index held = problem_.ranks.sum_on_machine(own_bytes + lingering_bytes, gpu_key_);
  return problem_.ranks.most(gpu_ ? std::min(held, gpu_->free_bytes.value_or(held)) : held);
}

}  // namespace spillway
