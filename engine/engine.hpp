#pragma once

#include "engine/balancer.hpp"
#include "engine/homes.hpp"
#include "engine/residency.hpp"
#include "engine/timeline.hpp"

namespace spillway {

struct Processors {
  Ranks& ranks;
  Device& host;
  Device* gpu = nullptr;  ///< Needed unless the plan's memory is `host`.
};

/// Totals over all passes.
struct EngineStatistics {
  Index passes = 0;
  double seconds = 0;
  Index bytes_to_device = 0;
  Index bytes_to_host = 0;
  Index bytes_from_disk = 0;
  Index bytes_to_disk = 0;
  Index work = 0;  ///< Planes times stages.
  Index cpu_work = 0;
};

/// Holds a workload's arrays and takes them through passes. It knows no equation. Every rank has
/// one, for its own planes, and all load the same arrays and run the same passes.
class Engine {
 public:
  /// `workload` and `timeline` must outlive the engine.
  Engine(const Workload& workload, const Plan& plan, Processors processors, Timeline& timeline);

  /// Calls `fill` with consecutive owned planes of an array, until it has set them, padding too.
  void load(ArrayId array, const FillPlanes& fill);
  void clear(ArrayId array);

  /// Calls `visit` with consecutive owned parts of `planes`, in place where the host can reach
  /// them.
  void inspect(ArrayId array, Range planes, const VisitPlanes& visit);

  /// Takes the grid through `steps` steps, at most the plan's. Returns what the program recorded,
  /// which lasts until the next pass. `progress` hears what fraction of the pass is done.
  const std::byte* run_pass(const Program& program, Index steps,
                            const std::function<void(double)>& progress);

  /// Runs a pass of one step that prepares output, and so counts towards no rate.
  void run_aside(const Program& program);

  Range owned() const { return workload_.owned(); }
  Ranks& ranks() const { return ranks_; }
  const EngineStatistics& statistics() const { return statistics_; }

 private:
  void fill_ghosts(Index steps);
  void send_signals(std::span<const std::byte> signals);
  /// The CPU's part of a pass; its work is 0 where the GPU does all.
  Schedule cpu_part(const Schedule& whole, Index steps) const;
  void run_device_part(const Schedule& schedule, const Program& program, Residency& residency,
                       const std::function<void(double)>& progress);
  void run_from_files(const Schedule& whole, const Program& program,
                      const std::function<void(double)>& progress);

  const Workload& workload_;
  Plan plan_;
  Ranks& ranks_;
  Device& host_;
  Device& device_;
  Timeline& timeline_;
  Storage storage_;
  Drain drain_;
  Homes homes_;
  Balancer balancer_;
  EngineStatistics statistics_;
};

}  // namespace spillway
