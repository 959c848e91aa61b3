#include "run/job.hpp"

#include <fmt/format.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include "core/text.hpp"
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

void note_managed_overflow(const Problem& problem, Job& job) {
  const Workload& workload = problem.workload;
  const Index read_only = workload.planes * workload.plane_bytes(Role::read_only);
  if (job.plan.memory == MemoryMode::managed && problem.run.gpu_memory && read_only > 0) {
    job.notes.push_back(problem.deck.root()["run"]["gpu_memory"].message(fmt::format(
        "in managed memory, up to {} of read-only fields also stay on the GPU until it needs the "
        "room; \"staged\" keeps to the budget",
        format_bytes(read_only))));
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
      job.backend == Backend::cuda ? machine.find_cuda(turn) : machine.find_kokkos();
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
  Planning planning(problem, machine, job);
  if (job.gpu) {
    check_memory_mode(problem, job.gpu->info());
  }
  planning.choose_processor(purpose, why_no_gpu);
  planning.choose_tiling();
  planning.note_exposed_link();
  planning.settle_memory(purpose);
  note_managed_overflow(problem, job);
  note_scratch_in_memory(problem, job);
  return job;
}

}  // namespace spillway
