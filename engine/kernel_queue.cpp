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

void KernelQueue::launch_kernel(std::unique_ptr<Kernel> kernel, bool is_open) {
  const bool divisible = banding_.height > 0 && kernel->divisible_by_rows();
  if (!divisible || (held_ && !held_->has_room_for(uses_))) {
    flush();
  }
  if (is_open && banding_.height == 0) {
    open_ = std::move(kernel);
    held_accesses_.insert(held_accesses_.end(), accesses_.begin(), accesses_.end());
    return;
  }
  if (!divisible) {
    device_.launch(Stream::compute, std::move(kernel), accesses_);
    return;
  }
  if (!held_) {
    held_ = std::make_unique<BandedKernels>(banding_, workspace_.arrays.size());
  }
  held_->add(uses_, std::move(kernel));
  held_accesses_.insert(held_accesses_.end(), accesses_.begin(), accesses_.end());
}

bool KernelQueue::is_clear_of_aside() const {
  return std::ranges::none_of(
      std::span(held_accesses_).first(aside_accesses_), [&](const Access& aside) {
        return std::ranges::any_of(accesses_,
                                   [&](const Access& own) { return own.conflicts_with(aside); });
      });
}

void KernelQueue::flush() {
  if (held_ || open_) {
    device_.launch(Stream::compute, held_ ? std::move(held_) : std::move(open_), held_accesses_);
    held_accesses_.clear();
    aside_accesses_ = 0;
  }
}

PlaneRing<std::byte> KernelQueue::view(std::size_t number) const {
  const ArrayView& array = workspace_.arrays[uses_[number].array];
  if (!array.exists()) {  // A layer may lie wholly in another rank's planes.
    return array.ring;
  }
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
