#pragma once

#include "engine/gpus.hpp"
#include "engine/host_device.hpp"
#include "run/problem.hpp"
#include "run/survey/itinerary.hpp"

namespace spillway {

/// Where a job looks for processors. Tests put simulated ones here.
struct Machine {
  std::function<FoundDevice(int turn)> find_cuda = [](int turn) { return find_cuda_device(turn); };
  std::function<FoundDevice(int turn)> find_kokkos = find_kokkos_device;
  std::shared_ptr<Device> host = std::make_shared<HostDevice>();
  int threads = cpu_threads();
  int cores = cpu_cores();  ///< This rank's.
  Index cache_bytes = cpu_cache_bytes();
  Index own_cache_bytes = core_cache_bytes();
  /// For a plan: the GPU memory to assume where there is neither a GPU nor a run.gpu_memory.
  std::optional<Index> assumed_gpu_bytes;
  /// For a plan: the ranks on this machine.
  std::optional<int> assumed_neighbours;
};

/// What it took to ready the updates that are compiled at run time.
struct Compilation {
  Index kernels;
  Index compiled;  ///< The others came from the cache.
  double seconds;
};

/// A problem's place on a machine, for one rank.
struct Job {
  Backend backend = Backend::cpu;
  std::shared_ptr<Device> host;
  std::unique_ptr<Device> gpu;  ///< Null on the CPU, and in a plan for a GPU that is not here.
  std::string device_name;
  Plan plan;
  BatchPlan batches;              ///< For a survey.
  std::optional<Rates> ceilings;  ///< Measured only where the plan depends on them.
  Index host_bytes = 0;
  Index gpu_bytes = 0;
  Index scratch_bytes = 0;
  // These two are of the host's, for output that waits to be written.
  Index writing_bytes = 0;      ///< For records.
  Index copy_bytes = 0;         ///< For a snapshot. With 0, the run waits for each.
  Index fullest_gpu_bytes = 0;  ///< Of all the ranks that share it.
  std::optional<Compilation> compilation;
  std::vector<std::string> notes;
};

/// This rank's place among those on its machine, which decides its GPU.
int turn_on_machine(Ranks& ranks);

enum class Purpose {
  run,
  plan,  ///< Then run.gpu_memory can stand in for a GPU.
};

/// Chooses the back end and the tiling, with passes of one length for all ranks, and whether the
/// problem's steps are fused.
/// For a run, it also compiles what the equation has as source text.
/// Throws InputError if [run] asks for the impossible.
Job plan_job(Problem& problem, Purpose purpose, const Machine& machine = {});

}  // namespace spillway
