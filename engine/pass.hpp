#pragma once

#include "engine/lean.hpp"

namespace spillway {

class KernelQueue;

/// What the stages of a pass do with an array. One that none uses stays at home.
struct Traffic {
  bool used = false;
  bool written = false;
  bool needs_ghosts = false;
  bool fetched = false;  ///< It is not, if all that they do is to replace it.
};

/// A stage as the schedule sees it.
struct PassStage {
  Offsets offsets;
  Range within;  ///< It has no work outside these planes.
  Index cost;    ///< The bytes that it moves in a plane.
  Range uses;    ///< Positions among its pass's.
};

/// The stages that take the grid through one crossing of the link.
class Pass {
 public:
  Pass(Index steps, std::size_t arrays) : steps_(steps), counter_(arrays), traffic_(arrays) {}
  virtual ~Pass() = default;

  /// Queues the kernels of stage `number`. The GPU's and the CPU's drivers call it at the same
  /// time, and the queue's planes may include ghosts.
  virtual void enqueue(Index number, KernelQueue& queue) const = 0;
  /// What its kernels need for each step. It is placed at the start of each processor's records.
  virtual std::span<const std::byte> step_values() const = 0;

  Index step_count() const { return steps_; }
  const Lean& lean() const { return counter_.lean(); }
  std::span<const PassStage> stages() const { return stages_; }
  std::span<const Traffic> traffic() const { return traffic_; }

  std::span<const ArrayUse> uses_of(Index number) const {
    const Range uses = stages_[number].uses;
    return std::span(uses_).subspan(uses.begin, uses.size());
  }

 protected:
  /// All ranks add the same stages. One that is not `on_ghosts` keeps `within` its rank's planes.
  void add_stage(std::span<const ArrayUse> uses, Range within, Index cost, bool on_ghosts) {
    const Index first = std::ssize(uses_);
    uses_.insert(uses_.end(), uses.begin(), uses.end());
    stages_.push_back({counter_.add_stage(uses), within, cost, {first, std::ssize(uses_)}});
    for (const ArrayUse& use : uses) {
      Traffic& array = traffic_[use.array];
      array = {true, array.written || use.writes,
               array.needs_ghosts || on_ghosts || use.down + use.up > 0,
               array.fetched || !use.replaces};
    }
  }

 private:
  Index steps_;
  LeanCounter counter_;
  std::vector<PassStage> stages_;
  std::vector<ArrayUse> uses_;
  std::vector<Traffic> traffic_;
};

}  // namespace spillway
