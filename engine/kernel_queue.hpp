#pragma once

#include "engine/bands.hpp"
#include "engine/device.hpp"
#include "engine/tables.hpp"
#include "engine/workspace.hpp"

namespace spillway {

/// Launches the kernels of one stage of one tile, on views that are right for whichever processor
/// and memory mode run it. It tells the device that each touches what the stage has declared.
class KernelQueue {
 public:
  /// Only the host can have bands.
  KernelQueue(Device& device, const Workspace& workspace, const Banding& banding = {})
      : device_(device), workspace_(workspace), banding_(banding) {}

  void begin_stage(std::span<const ArrayUse> uses, Range planes);

  Range planes() const { return planes_; }

  /// It is valid for the planes that the stage's use `number` reaches.
  PlaneRing<std::byte> view(std::size_t number) const;

  template <class T>
  const T* table(Table<T> table) {
    return note<const T>(workspace_.tables + table.offset, {0, table.count});
  }

  /// The array of T at byte `offset` of the pass's step values, from the first of `items` on.
  template <class T>
  const T* step_values(Index offset, Range items) {
    return note<const T>(workspace_.records + offset, items);
  }

  /// Room for `items` of the array of T that starts at byte `offset` of the pass's records.
  template <class T>
  T* record(Index offset, Range items) {
    const Index size = sizeof(T);
    recorded_.push_back({offset + items.begin * size, offset + items.end * size});
    return note<T>(workspace_.records + offset, items);
  }

  template <class Operation>
  void launch(const Operation& operation) {
    if (auto* taker = dynamic_cast<Taker<Operation>*>(open_.get());
        taker && is_clear_of_aside() && taker->take(operation)) {
      held_accesses_.insert(held_accesses_.end(), accesses_.begin(), accesses_.end());
      return;
    }
    launch_kernel(std::make_unique<KernelOf<Operation>>(operation), false);
  }

  /// The same for an operation that an open one may do beside its own work, if that comes next.
  template <class Operation>
  void launch_aside(const Operation& operation) {
    launch_kernel(std::make_unique<KernelOf<Operation>>(operation), true);
    aside_accesses_ = held_accesses_.size();
  }

  /// The same for an operation that may take over the next one, if that is a Follower, and the one
  /// before, if that is its Aside.
  template <class Follower, class Operation>
  void launch_open(const Operation& operation) {
    auto kernel = std::make_unique<OpenKernel<Operation, Follower>>(operation);
    if (auto* aside = dynamic_cast<KernelOf<typename Operation::Aside>*>(open_.get());
        aside && is_clear_of_aside() && kernel->operation().take_aside(aside->operation())) {
      open_.reset();
    }
    launch_kernel(std::move(kernel), true);
  }

  /// Launches the kernels that it has held back. A tile must end with this.
  void flush();

  /// The byte ranges recorded so far, merged where they touch.
  std::vector<Range> recorded();

 private:
  void launch_kernel(std::unique_ptr<Kernel> kernel, bool is_open);
  /// Whether the present stage can run at the same time as any work that is held aside.
  bool is_clear_of_aside() const;

  template <class T, class Byte>
  T* note(Byte* array, Range items) {
    const Index size = sizeof(T);
    accesses_.push_back({array + items.begin * size, items.size() * size, !std::is_const_v<T>});
    return reinterpret_cast<T*>(array) + items.begin;
  }

  Device& device_;
  const Workspace& workspace_;
  Banding banding_;
  std::unique_ptr<BandedKernels> held_;
  std::unique_ptr<Kernel> open_;  ///< Never beside bands.
  std::vector<Access> held_accesses_;
  std::size_t aside_accesses_ = 0;  ///< The first so many of those.
  std::span<const ArrayUse> uses_;
  Range planes_;
  std::vector<Access> accesses_;
  std::vector<Range> recorded_;
};

}  // namespace spillway
