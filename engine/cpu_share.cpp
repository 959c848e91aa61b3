#include "engine/cpu_share.hpp"

#include <omp.h>

#include "engine/driver.hpp"
#include "engine/managed_residency.hpp"

namespace spillway {
namespace {

/// Saves the temporary planes at the seam before the CPU's ring comes round to them.
class SeamSaver final : public Residency {
 public:
  SeamSaver(const Storage& storage, Device& host, Range seam)
      : storage_(storage), host_(host), seam_(seam) {}

  Index release(Range planes) override {
    for (const StoredArray& array : storage_.arrays()) {
      copy_planes(host_, Stream::download, Direction::to_host, array.cpu_seam, array.cpu_ring,
                  planes.clipped(seam_));
    }
    return 0;
  }

 private:
  const Storage& storage_;
  Device& host_;
  Range seam_;
};

}  // namespace

CpuShare::CpuShare(const Schedule& above, const ActivePass& active, const Plan& plan,
                   const Storage& storage, Device& host, Device& gpu, Residency& gpu_residency,
                   Timeline& timeline)
    : storage_(storage),
      active_(active),
      gpu_(gpu),
      gpu_residency_(gpu_residency),
      timeline_(timeline),
      seam_(above.seam()),
      seam_stream_(plan.uploads_seam ? Stream::upload : Stream::compute),
      first_shared_plane_(plan.memory == MemoryMode::managed
                              ? lowest_plane_in_block_of(storage, above.split)
                              : above.split),
      times_{.begin = timeline.now()} {
  work_ = std::async(std::launch::async, [this, &above, &plan, &host,
                                          driver = Driver(host, times_.begin)]() mutable {
    omp_set_num_threads(plan.cpu_threads);  // For this thread's teams alone.
    KernelQueue queue(host, active_.on_host);
    SeamSaver saver(storage_, host, seam_);
    std::vector<Span> spans;
    const auto note = [&](const FinishedTile& tile) {
      spans.push_back({Activity::cpu, tile.kernels.begin, tile.kernels.end, tile.kernels.planes});
    };
    Index tiles_queued = 0;
    driver.drive({above, active_.pass, queue, saver, tiles_queued}, note);
    return spans;
  });
}

void CpuShare::await(Range planes) {
  if (planes.end > first_shared_plane_) {
    finish();
  }
}

Index CpuShare::fetch(Range planes) {
  Index bytes = gpu_residency_.fetch(planes);
  for (std::size_t i = 0; i < storage_.arrays().size(); ++i) {
    bytes += copy_planes(gpu_, seam_stream_, Direction::to_device, active_.on_device.arrays[i],
                         storage_.arrays()[i].cpu_seam, planes.clipped(seam_));
  }
  return bytes;
}

void CpuShare::finish() {
  if (!work_.valid()) {
    return;
  }
  times_.needed = timeline_.now();
  for (const Span& span : work_.get()) {
    timeline_.add(span);
    times_.end = span.end;
  }
  if (times_.end > times_.needed) {
    timeline_.add({Activity::waiting_for_cpu, times_.needed, times_.end, {}});
  }
}

}  // namespace spillway
