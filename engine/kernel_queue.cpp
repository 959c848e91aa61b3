#include "engine/kernel_queue.hpp"

namespace spillway {

void KernelQueue::begin_stage(std::span<const ArrayUse> uses, Range planes) {
  uses_ = uses;
  planes_ = planes;
  accesses_.clear();
  for (const ArrayUse& use : uses) {
    const ArrayView& array = workspace_.arrays[use.array];
    array.for_each_run(use.reached_from(planes), [&](Range run, const std::byte* address) {
      accesses_.push_back({address, run.size() * array.ring.stride, use.writes});
    });
  }
}

PlaneRing<std::byte> KernelQueue::view(std::size_t number) const {
  const ArrayView& array = workspace_.arrays[uses_[number].array];
  return array.ring.around(uses_[number].reached_from(planes_).clipped(array.planes).begin);
}

std::vector<Range> KernelQueue::recorded() {
  std::sort(recorded_.begin(), recorded_.end(), [](Range a, Range b) { return a.begin < b.begin; });
  std::vector<Range> merged;
  for (const Range bytes : recorded_) {
    if (merged.empty() || merged.back().end < bytes.begin) {
      merged.push_back(bytes);
    }
    merged.back().end = std::max(merged.back().end, bytes.end);
  }
  return merged;
}

}  // namespace spillway
