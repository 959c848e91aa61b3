#pragma once

#include "engine/active_pass.hpp"
#include "engine/residency.hpp"
#include "engine/roaming_thread.hpp"
#include "engine/timeline.hpp"
#include "engine/worker_thread.hpp"

namespace spillway {

/// Runs the CPU's trapezoid of a pass in the grid's home arrays, and wraps the GPU's residency so
/// that the GPU waits for it at the seam and takes over its temporary arrays there.
class CpuShare final : public Residency {
 public:
  /// `above` is the CPU's part, and `leader` the thread whose team does it. All arguments must
  /// outlive this object.
  CpuShare(const Schedule& above, const ActivePass& active, const Plan& plan,
           const Storage& storage, Device& host, Device& gpu, Residency& gpu_residency,
           WorkerThread& leader, Timeline& timeline);
  CpuShare(const CpuShare&) = delete;
  CpuShare& operator=(const CpuShare&) = delete;
  ~CpuShare() override;

  void await(Range planes) override;
  Index fetch(Range planes) override;
  Index release(Range planes) override { return gpu_residency_.release(planes); }

  /// Waits for the CPU, if the GPU has not had to.
  void finish();

  /// When, on the timeline, the CPU began and ended, and when the GPU was ready for its planes.
  struct Times {
    double begin = 0;
    double end = 0;
    double needed = 0;
  };
  const Times& times() const { return times_; }

 private:
  const Storage& storage_;
  const ActivePass& active_;
  Device& host_;
  Device& gpu_;
  Residency& gpu_residency_;
  Timeline& timeline_;
  Range seam_;
  Stream seam_stream_;
  Index first_shared_plane_;
  Times times_;
  std::vector<Span> spans_;
  std::unique_ptr<Event> end_;
  std::future<void> work_;
  RoamingThread driver_;  ///< So that it finds the core which the team leaves it.
};

}  // namespace spillway
