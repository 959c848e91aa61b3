#include "engine/cpu_share.hpp"

#include <omp.h>

#include "engine/driver.hpp"
#include "engine/managed_blocks.hpp"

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
                   WorkerThread& leader, Timeline& timeline)
    : storage_(storage),
      active_(active),
      host_(host),
      gpu_(gpu),
      gpu_residency_(gpu_residency),
      timeline_(timeline),
      seam_(above.seam()),
      seam_stream_(plan.uploads_seam ? Stream::upload : Stream::compute),
      first_shared_plane_(plan.memory == MemoryMode::managed
                              ? lowest_plane_in_block_of(storage, above.split)
                              : above.split),
      times_{.begin = timeline.now()} {
  work_ = leader.post([this, &above, &plan, driver = Driver(host, times_.begin)]() mutable {
    omp_set_num_threads(plan.cpu_threads);  // For this thread's team alone.
    KernelQueue queue(host_, active_.on_host, plan.cpu_banding);
    SeamSaver saver(storage_, host_, seam_);
    const auto note = [&](const FinishedTile& tile) {
      spans_.push_back({Activity::cpu, tile.kernels.begin, tile.kernels.end, tile.kernels.planes});
    };
    Index tiles_queued = 0;
    driver.drive({above, active_.pass, queue, saver, tiles_queued}, note);
    end_ = host_.record(Stream::compute);
  });
}

CpuShare::~CpuShare() {
  if (work_.valid()) {
    work_.wait();
  }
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
  work_.get();
  host_.synchronize(*end_);
  for (const Span& span : spans_) {
    timeline_.add(span);
    times_.end = span.end;
  }
  if (times_.end > times_.needed) {
    timeline_.add({Activity::waiting_for_cpu, times_.needed, times_.end, {}});
  }
}

}  // namespace spillway
