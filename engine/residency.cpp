#include "engine/residency.hpp"

namespace spillway {
namespace {

/// Copies planes into rings on the device, and back if the pass changes them.
class StagedResidency final : public Residency {
 public:
  StagedResidency(const Storage& storage, const Workspace& workspace, Device& device,
                  std::span<const Traffic> traffic, Range results)
      : storage_(storage),
        rings_(workspace.arrays),
        device_(device),
        traffic_(traffic),
        results_(results) {}

  Index fetch(Range planes) override {
    Index bytes = 0;
    for (std::size_t i = 0; i < rings_.size(); ++i) {
      if (traffic_[i].fetched) {
        bytes += copy_planes(device_, Stream::upload, Direction::to_device, rings_[i],
                             storage_.arrays()[i].home, planes);
      }
    }
    return bytes;
  }

  Index release(Range planes) override {
    Index bytes = 0;
    for (std::size_t i = 0; i < rings_.size(); ++i) {
      const StoredArray& array = storage_.arrays()[i];
      if (traffic_[i].written) {
        bytes += copy_planes(device_, Stream::download, Direction::to_host, array.home, rings_[i],
                             planes.clipped(results_));
      }
    }
    return bytes;
  }

 private:
  const Storage& storage_;
  const std::vector<ArrayView>& rings_;
  Device& device_;
  std::span<const Traffic> traffic_;
  Range results_;
};

/// Prefetches managed arrays to the GPU ahead of a tile and, unless they stay, back behind it.
class ManagedResidency final : public Residency {
 public:
  ManagedResidency(ManagedBlocks& blocks, std::vector<const StoredArray*> arrays, Range touched,
                   bool stays)
      : blocks_(blocks), arrays_(std::move(arrays)), touched_(touched), stays_(stays) {}

  Index fetch(Range planes) override {
    Index bytes = 0;
    for (const StoredArray* array : arrays_) {
      bytes += blocks_.to_gpu(*array, planes);
    }
    return bytes;
  }

  Index release(Range planes) override {
    Index bytes = 0;
    for (const StoredArray* array : arrays_) {
      bytes += stays_ ? 0 : blocks_.to_host(*array, planes, planes.end < touched_.end);
    }
    return bytes;
  }

 private:
  ManagedBlocks& blocks_;
  std::vector<const StoredArray*> arrays_;
  Range touched_;
  bool stays_;
};

}  // namespace

std::unique_ptr<Residency> make_residency(const Plan& plan, const Storage& storage,
                                          const ActivePass& active, Device& device,
                                          ManagedBlocks* blocks, const Schedule& schedule) {
  const std::span<const Traffic> traffic = active.pass.traffic();
  if (plan.memory == MemoryMode::staged) {
    return std::make_unique<StagedResidency>(storage, active.on_device, device, traffic,
                                             schedule.results());
  }
  if (blocks != nullptr) {
    return std::make_unique<ManagedResidency>(*blocks, storage.arrays_in(traffic),
                                              schedule.touched(), plan.stays);
  }
  return std::make_unique<Residency>();
}

}  // namespace spillway
