#include "run/job.hpp"

#include <fmt/format.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include "core/text.hpp"
#include "run/compilation.hpp"
#include "run/planning.hpp"

namespace spillway {
namespace {

void check_memory_mode(const Problem& problem, const DeviceInfo& gpu) {
  const DeckValue key = problem.deck.root()["run"]["memory"];
  const PlanOverrides& overrides = problem.run.overrides;
  if (overrides.memory == MemoryMode::managed && !gpu.concurrent_managed) {
    key.refuse(fmt::format(
        "\"managed\" needs concurrent managed access, which {} lacks here{}; use \"staged\", which "
        "gives the same results",
        gpu.name,
        SPILLWAY_MANAGED != 0 || problem.run.backend == Backend::kokkos
            ? ""
            : " (this build has SPILLWAY_MANAGED off)"));
  }
  if (overrides.memory == MemoryMode::mapped && !gpu.addresses_pinned) {
    key.refuse(fmt::format("{} cannot work in host memory; use \"staged\"", gpu.name));
  }
}

void note_managed_memory(const Problem& problem, Job& job) {
  if (problem.run.overrides.memory != MemoryMode::managed) {
    return;
  }
  const DeckValue run = problem.deck.root()["run"];
  if (job.backend == Backend::cpu) {
    job.notes.push_back(run["memory"].message(
        "managed memory is not in use, since this run has no GPU; the grid is in ordinary host "
        "memory, and gives the same results"));
    return;
  }
  if (!job.gpu) {
    job.notes.push_back(run["memory"].message(
        "this plan is for another machine: with no GPU, a run here would not use managed memory"));
  }
  if (problem.run.gpu_memory && job.fullest_gpu_bytes > *problem.run.gpu_memory) {
    job.notes.push_back(run["gpu_memory"].message(fmt::format(
        "managed planes keep their room on the GPU until something else needs it, so other jobs "
        "may see up to {} taken; \"staged\" keeps to the budget",
        format_bytes(job.fullest_gpu_bytes))));
  }
}

void note_scratch_in_memory(const Problem& problem, Job& job) {
  struct statfs system {};
  if (job.plan.scratch && statfs(nearest_existing(*job.plan.scratch).c_str(), &system) == 0 &&
      system.f_type == TMPFS_MAGIC) {
    job.notes.push_back(problem.deck.root()["run"]["scratch"].message(
        "this folder is itself in RAM (tmpfs), which run.host_memory does not count"));
  }
}

/// Returns why there is none, if one was wanted.
std::string find_gpu(const Problem& problem, const Machine& machine, Job& job) {
  const int turn = turn_on_machine(problem.ranks);
  if (job.backend == Backend::cpu) {
    return "";
  }
  FoundDevice found =
      job.backend == Backend::cuda ? machine.find_cuda(turn) : machine.find_kokkos(turn);
  job.gpu = std::move(found.device);
  return found.why_not;
}

}  // namespace

int turn_on_machine(Ranks& ranks) {
  const std::vector<int> here = ranks.neighbours();
  return static_cast<int>(std::ranges::find(here, ranks.rank()) - here.begin());
}

Job plan_job(Problem& problem, Purpose purpose, const Machine& machine) {
  Job job{.backend = problem.run.backend.value_or(Backend::cuda), .host = machine.host};
  const std::string why_no_gpu = find_gpu(problem, machine, job);
  check_compilers(problem, purpose, job);
  Planning planning(problem, machine, job);
  if (job.gpu) {
    check_memory_mode(problem, job.gpu->info());
  }
  planning.choose_processor(purpose, why_no_gpu);
  planning.choose_tiling();
  planning.note_exposed_link();
  planning.settle_memory(purpose);
  note_managed_memory(problem, job);
  note_scratch_in_memory(problem, job);
  if (purpose == Purpose::run) {
    compile_updates(problem, machine, job);
  }
  return job;
}

}  // namespace spillway
