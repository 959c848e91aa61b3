#include "engine/kernel_queue.hpp"

namespace spillway {

std::unique_ptr<Program> program_of(std::function<void(Index, Range, KernelQueue&)> enqueue) {
  struct Plain final : Program {
    void enqueue(Index number, Range planes, KernelQueue& queue) const override {
      work(number, planes, queue);
    }
    std::function<void(Index, Range, KernelQueue&)> work;
  };
  auto program = std::make_unique<Plain>();
  program->work = std::move(enqueue);
  return program;
}

PlaneRing<std::byte> KernelQueue::view(ArrayId array, Range planes, bool writes) {
  const ArrayView& view = workspace_.arrays[array];
  const Range used = planes.clipped(view.planes);
  view.ring.for_each_run(used, [&](Range run, const std::byte* address) {
    accesses_.push_back({address, run.size() * view.ring.stride, writes});
  });
  return view.ring.around(used.begin);
}

std::byte* KernelQueue::record(Range bytes) {
  recorded_.push_back(bytes);
  accesses_.push_back({workspace_.records + bytes.begin, bytes.size(), true});
  return workspace_.records + bytes.begin;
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
