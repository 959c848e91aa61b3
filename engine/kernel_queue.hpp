#pragma once

#include <vector>

#include "core/plane_ring.hpp"
#include "engine/device.hpp"
#include "engine/workload.hpp"

namespace spillway {

/// Where a processor finds some planes of an array.
struct ArrayView {
  PlaneRing<std::byte> ring;
  Range planes;

  bool exists() const { return ring.base != nullptr; }
};

/// The memory that one processor's kernels work in.
struct Workspace {
  std::vector<ArrayView> arrays;
  const std::byte* tables = nullptr;
  std::byte* records = nullptr;
};

/// What a program is given to queue one stage of one tile: views that are right for whichever
/// processor and memory mode run it, and a way to launch kernels on them. Views serve the next
/// `launch` only.
class KernelQueue {
 public:
  KernelQueue(Device& device, const Workspace& workspace)
      : device_(device), workspace_(workspace) {}

  /// `planes` may reach past the array's ends.
  template <class T>
  PlaneRing<const T> read(ArrayId array, Range planes) {
    return view(array, planes, false).as<const T>();
  }

  template <class T>
  PlaneRing<T> write(ArrayId array, Range planes) {
    return view(array, planes, true).as<T>();
  }

  template <class T>
  const T* table(Table<T> table) {
    const std::byte* address = workspace_.tables + table.offset;
    accesses_.push_back({address, table.count * Index{sizeof(T)}, false});
    return reinterpret_cast<const T*>(address);
  }

  /// `items` of the program's signals, taken as an array of T.
  template <class T>
  const T* signals(Range items) {
    const Index size = sizeof(T);
    const std::byte* address = workspace_.records + items.begin * size;
    accesses_.push_back({address, items.size() * size, false});
    return reinterpret_cast<const T*>(address);
  }

  /// Room for `items` of the array of T that starts at byte `offset` of the pass's records.
  template <class T>
  T* record(Index offset, Range items) {
    const Index size = sizeof(T);
    return reinterpret_cast<T*>(record({offset + items.begin * size, offset + items.end * size}));
  }

  template <class Operation>
  void launch(const Operation& operation) {
    device_.launch(Stream::compute, std::make_unique<KernelOf<Operation>>(operation), accesses_);
    accesses_.clear();
  }

  /// The byte ranges recorded so far, merged where they touch.
  std::vector<Range> recorded();

 private:
  PlaneRing<std::byte> view(ArrayId array, Range planes, bool writes);
  std::byte* record(Range bytes);

  Device& device_;
  const Workspace& workspace_;
  std::vector<Access> accesses_;
  std::vector<Range> recorded_;
};

/// The stages of one pass. The GPU's and the CPU's drivers call it at the same time.
class Program {
 public:
  virtual ~Program() = default;

  /// Queues stage `number` on `planes`, which may include ghosts. Stage 0 is the planes as they
  /// arrive: it may only record.
  virtual void enqueue(Index number, Range planes, KernelQueue& queue) const = 0;

  /// Values for this pass that are too many for kernel parameters. They are placed at the start of
  /// each processor's records.
  virtual std::span<const std::byte> signals() const { return {}; }
};

/// A program with no signals, from its `enqueue`.
std::unique_ptr<Program> program_of(std::function<void(Index, Range, KernelQueue&)> enqueue);

}  // namespace spillway
