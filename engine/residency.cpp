#include "engine/residency.hpp"

#include "engine/managed_residency.hpp"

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
      if (traffic_[i].used) {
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

}  // namespace

std::unique_ptr<Residency> make_residency(const Plan& plan, const Storage& storage,
                                          const ActivePass& active, Device& device,
                                          const Schedule& schedule) {
  const std::span<const Traffic> traffic = active.pass.traffic();
  if (plan.memory == MemoryMode::staged) {
    return std::make_unique<StagedResidency>(storage, active.on_device, device, traffic,
                                             schedule.results());
  }
  if (plan.memory == MemoryMode::managed && plan.prefetch) {
    return std::make_unique<ManagedResidency>(storage, device, traffic, schedule.touched());
  }
  return std::make_unique<Residency>();
}

}  // namespace spillway
