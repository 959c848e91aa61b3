#pragma once

#include "engine/active_pass.hpp"
#include "engine/balancer.hpp"
#include "engine/driver.hpp"
#include "engine/homes.hpp"
#include "engine/residency.hpp"
#include "engine/timeline.hpp"
#include "engine/worker_thread.hpp"

namespace spillway {

struct Processors {
  Ranks& ranks;
  Device& host;
  Device* gpu = nullptr;  ///< Needed unless the plan's memory is `host`.
};

/// Totals over all passes.
struct EngineStatistics {
  Index passes = 0;
  Index overlaps = 0;  ///< Passes that began in the one before.
  double seconds = 0;
  Index bytes_to_device = 0;
  Index bytes_to_host = 0;
  Index bytes_from_disk = 0;
  Index bytes_to_disk = 0;
  double work = 0;  ///< The bytes that stages moved, by their declarations.
  double cpu_work = 0;
};

/// Holds a workload's arrays and takes them through passes. It knows no equation. Every rank has
/// one, for its own planes, and all load the same arrays and run the same passes.
class Engine {
 public:
  /// `workload` and `timeline` must outlive the engine.
  Engine(const Workload& workload, const Plan& plan, Processors processors, Timeline& timeline);

  /// Calls `fill` with consecutive owned planes of an array, until it has set them, padding too.
  void load(ArrayId array, const FillPlanes& fill);
  /// The same for some planes of the state.
  void load(ArrayId array, Range planes, const FillPlanes& fill);
  void load_strips(ArrayId array, const Strips& strips, const FillStrips& fill);
  /// The same for all, but it sets a few rows of every plane before the next.
  void load_by_rows(ArrayId array, Index row_bytes, const FillStrips& fill);
  void clear(ArrayId array);
  /// For a workload whose tables and records have changed, but not its arrays.
  void renew_tables() { storage_.take_tables(workload_, plan_, device_, host_); }
  /// Waits for what was being prepared meanwhile, so that the first pass need not.
  void finish_loading() { storage_.finish_pinning(); }

  /// Calls `visit` with consecutive owned parts of `planes`, in place where the host can reach
  /// them.
  void inspect(ArrayId array, Range planes, const VisitPlanes& visit);

  /// Works as `inspect` does, but on strips, and on ghosts too if they have been renewed.
  void inspect_strips(ArrayId array, const Strips& strips, const VisitStrips& visit);
  /// The caller may use this until the next pass. Only a grid in files has any.
  std::span<std::byte> idle_memory(ArrayId array) const {
    return storage_.arrays()[array].idle_memory();
  }
  /// Sets the nearest two ghosts on either side, where the plan has them. Every rank calls it.
  void renew_ghosts(ArrayId array);

  using Progress = std::function<void(double fraction)>;
  using NextPass = std::function<const Pass*()>;

  /// Takes the grid through a pass. Returns what its stages recorded, which lasts until the next
  /// begins or, if the workload keeps its records, until the one after that does.
  /// Near the end it may ask for the `next` pass and begin that, which must then be run before
  /// anything else is asked of the engine.
  const std::byte* run_pass(const Pass& pass, const Progress& progress, const NextPass& next = {});

  /// Runs a pass that takes no steps, and so counts towards no rate.
  void run_aside(const Pass& pass);

  Range owned() const { return workload_.owned(); }
  Ranks& ranks() const { return ranks_; }
  const EngineStatistics& statistics() const { return statistics_; }

 private:
  void finish_load(const StoredArray& array);
  void fill_ghosts(const Pass& pass);
  std::unique_ptr<ActivePass> begin_pass(const Pass& pass, Index planes_before);
  /// The CPU's part of a pass; its work is 0 where the GPU does all.
  Schedule cpu_part(const ActivePass& active) const;
  void run_device_part(ActivePass& active, const Schedule& schedule, Residency& residency,
                       const Progress& progress, const NextPass& next);
  /// Also says what the CPU did, in `times`.
  void run_shared(ActivePass& active, const Schedule& above, const Progress& progress,
                  const NextPass& next, PassTimes& times);
  std::unique_ptr<Residency> residency_for(const ActivePass& active, const Schedule& part);
  /// The time for which the kernels and the busier way of the link have worked so far.
  PassCost busy() const;
  void note(const FinishedTile& tile);

  const Workload& workload_;
  Plan plan_;
  Ranks& ranks_;
  Device& host_;
  Device& device_;
  Timeline& timeline_;
  Storage storage_;
  int side_ = 0;  ///< Of the records, for the pass that began last.
  std::unique_ptr<ActivePass> begun_;
  std::optional<Driver> driver_;  ///< It lasts as long as passes overlap.
  Drain drain_;
  std::unique_ptr<ManagedBlocks> blocks_;
  Homes homes_;
  /// OpenMP keeps a team for as long as the thread that leads it.
  std::optional<WorkerThread> cpu_leader_;
  Balancer balancer_;
  EngineStatistics statistics_;
};

}  // namespace spillway
