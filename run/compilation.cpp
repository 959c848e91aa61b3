#include "run/compilation.hpp"

#include <atomic>
#include <chrono>
#include <future>

#include <fmt/format.h>

#include "kernels/runtime/cache.hpp"
#include "kernels/runtime/host_compiler.hpp"
#include "kernels/runtime/sweep.hpp"
#include "run/workload.hpp"

namespace spillway {
namespace {

/// Those of the fused step, or else of the single stages.
std::vector<std::shared_ptr<RuntimeUpdate>> updates_of(const Equation& equation, bool fused) {
  std::vector updates = equation.runtime_updates;
  std::erase_if(updates,
                [&](const auto& update) { return update->source().wiring.has_value() != fused; });
  return updates;
}

/// Whether the cache has all of them for the host.
bool are_kept(const Equation& equation, bool fused) {
  return std::ranges::all_of(updates_of(equation, fused), [](const auto& update) {
    return HostCode::is_kept(update->source());
  });
}

/// Returns how many of the tasks gave true.
Index run_side_by_side(const std::vector<std::function<bool()>>& tasks, int cores) {
  constexpr int most_compilers = 8;  // Each takes a few hundred megabytes.
  std::atomic<std::size_t> next = 0;
  std::atomic<Index> count = 0;
  std::vector<std::future<void>> workers(std::clamp(cores, 1, most_compilers));
  for (std::future<void>& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (std::size_t task = next++; task < tasks.size(); task = next++) {
        count += tasks[task]() ? 1 : 0;
      }
    });
  }
  std::ranges::for_each(workers, &std::future<void>::get);
  return count;
}

}  // namespace

void check_compilers(Problem& problem, Purpose purpose, Job& job) {
  const auto& updates = problem.equation->runtime_updates;
  const DeckValue run = problem.deck.root()["run"];
  if (!updates.empty() && job.backend == Backend::kokkos) {
    run["backend"].refuse(
        R"(Kokkos cannot compile an equation as it runs; use "cuda", "cpu" or "auto")");
  }
  const std::optional<std::string> lack = updates.empty() ? std::nullopt : lack_of_host_compiler();
  if (!lack) {
    return;
  }
  const bool has_single = are_kept(*problem.equation, false);
  const bool has_fused =
      can_fuse(*problem.equation) ? are_kept(*problem.equation, true) : has_single;
  std::optional<bool>& fusion = problem.run.fusion;
  if (has_single && (has_fused || fusion == false)) {
    return;
  }
  std::optional<double>& share = problem.run.overrides.cpu_share;
  if (job.gpu && share == 0.0) {
    return;
  }
  if (job.gpu && !share) {
    share = 0;
    job.notes.push_back("the GPU works alone, since " + *lack);
  } else if (has_single != has_fused && fusion.value_or(has_fused) == has_fused) {
    fusion = has_fused;
    job.notes.push_back(fmt::format(
        "there is no C++ compiler, and the cache has this equation only with run.fusion = {}",
        has_fused));
  } else if (purpose == Purpose::plan) {
    job.notes.push_back(*lack);
  }
}

void compile_updates(const Problem& problem, const Machine& machine, Job& job) {
  const std::optional<int> gpu = job.gpu ? job.gpu->info().cuda_number : std::nullopt;
  const bool uses_host =
      !gpu || (job.plan.memory != MemoryMode::device && job.plan.cpu_share != 0.0);
  std::vector<std::function<bool()>> tasks;
  for (const std::shared_ptr<RuntimeUpdate>& update :
       updates_of(*problem.equation, problem.workload.fused)) {
    if (gpu) {
      tasks.emplace_back([update, gpu] { return update->prepare_for_cuda(*gpu); });
    }
    if (uses_host) {
      tasks.emplace_back([update] { return update->prepare_for_host(); });
    }
  }
  if (tasks.empty()) {
    return;
  }
  const auto start = std::chrono::steady_clock::now();
  const Index compiled = problem.deck.root()["run"]["backend"].blame(
      [&] { return run_side_by_side(tasks, machine.cores); });
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  job.compilation = {std::ssize(tasks), compiled, taken.count()};
  if (compiled > 0) {
    const std::optional<std::filesystem::path> folder = cache_folder();
    job.notes.push_back(fmt::format(
        "compiled the equation in {:.1f} s; {}", taken.count(),
        folder ? "later runs find it in " + folder->string()
               : "to keep it for later runs, set XDG_CACHE_HOME to a folder of your own"));
  }
}

}  // namespace spillway
