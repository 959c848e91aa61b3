#pragma once

#include <functional>

#include "engine/kernel_queue.hpp"
#include "kernels/items.hpp"
#include "solvers/scheme/field.hpp"
#include "solvers/sections/clock.hpp"

namespace spillway {

class StageCall;

struct FieldRead {
  FieldId field;
  Reach reach{};
  Index face_planes = 1;  ///< Within so many planes of a face of z, it may read any of those.
};

/// Numbers that change from step to step, and are worked out on the host once for each.
struct StepValues {
  Index bytes = 0;  ///< For one step.
  std::function<void(Range steps, std::byte* values)> fill;
  /// This takes its place in an equation that has Turns, and the bytes are those of one turn.
  std::function<void(Index step, Index turn, std::byte* values)> fill_turn;

  /// Makes them from a function of a step's number.
  template <class Function>
  static StepValues of(Function function) {
    using T = decltype(function(Index{}));
    return {sizeof(T), [function](Range steps, std::byte* values) {
              for (Index step = steps.begin; step < steps.end; ++step) {
                reinterpret_cast<T*>(values)[step - steps.begin] = function(step);
              }
            }};
  }
};

/// Kernels that run on some planes at a time, and all that they touch. The lean, the planner's
/// bytes and the accesses that tests check follow from this. solvers/scheme/stages.hpp makes the
/// usual ones.
struct Stage {
  std::vector<FieldRead> reads;
  /// A field that the stage also reads beyond the own cell gets a second array for its new values.
  std::vector<FieldId> writes;
  std::function<void(StageCall&)> launch;

  Range planes = all_planes;  ///< It has no work outside these.
  double coverage = 1;        ///< The part of each plane that it works on.
  StepValues step_values;
  Index record_plane_bytes = 0;  ///< What a measurement records of each plane.

  // The rest are for a fused stage.
  Index most_steps = 1;
  Index stages_replaced = 0;  ///< Of each step.
  double effort = 1;          ///< Its time, over that of moving its bytes.
  /// Sums cells of a field that it writes, as they are after the call's steps, without storing
  /// those. If it cannot, probes cut it short.
  std::function<void(StageCall&, FieldId, const TapSums&)> sum_within;

  /// Whether it works on every cell of those planes.
  bool covers(Range some) const {
    return coverage == 1 && planes.clipped(some).size() == some.size();
  }
  bool needs_second_array(FieldId field) const;
};

/// What a stage is given to queue its kernels on the planes of one tile.
class StageCall {
 public:
  /// Where in a run and its pass the call falls.
  struct Occasion {
    Range steps;  ///< Empty for a record, which is of the grid at `steps.begin`.
    Index phase_begin = 0;
    Index values_offset = 0;
    Index record_offset = 0;
    std::optional<double> substep;  ///< The seconds of the one that a record follows.
  };

  StageCall(const Stage& stage, KernelQueue& queue, const Occasion& occasion, const Clock& clock,
            const std::byte* step_values, Range owned)
      : stage_(stage),
        queue_(queue),
        occasion_(occasion),
        clock_(clock),
        step_values_(step_values),
        owned_(owned) {}

  /// They may include ghosts.
  Range planes() const { return queue_.planes(); }
  Range steps() const { return occasion_.steps; }
  Step step() const { return clock_.step(steps().begin); }
  /// The steps of this phase that came before.
  Index steps_done() const { return steps().begin - occasion_.phase_begin; }

  /// For a record after the first step: the seconds since it could last look at the fields.
  double seconds_since_look() const {
    return occasion_.substep.value_or(clock_.length(steps().begin - 1));
  }

  /// The same call for one of its steps, counted from 0.
  StageCall for_step(Index number) const;

  /// These throw std::logic_error for a field that the stage has not declared.
  template <class T>
  PlaneRing<const T> read(FieldId field) const {
    return queue_.view(use_that_reads(field)).as<const T>();
  }

  template <class T>
  PlaneRing<T> write(FieldId field) const {
    return queue_.view(use_that_writes(field)).as<T>();
  }

  template <class T>
  const T* table(Table<T> table) {
    return queue_.table(table);
  }

  template <class T>
  const T& step_value() const {
    return *reinterpret_cast<const T*>(step_values_ + occasion_.values_offset);
  }

  /// The step's values as an array that a kernel can read.
  template <class T>
  const T* step_table() {
    return queue_.step_values<T>(occasion_.values_offset,
                                 {0, stage_.step_values.bytes / Index{sizeof(T)}});
  }

  /// Room for some items of this rank's record.
  template <class T>
  T* record(Range items) {
    return queue_.record<T>(occasion_.record_offset, items);
  }

  /// Room for what a measurement records of the call's planes.
  template <class T>
  T* record() {
    return record<T>(planes().within(stage_.planes.clipped(owned_),
                                     stage_.record_plane_bytes / Index{sizeof(T)}));
  }

  template <class Operation>
  void launch(const Operation& operation) {
    queue_.launch(operation);
  }

  /// The next stage's operation may do this one beside its own, if neither writes what the other
  /// touches.
  template <class Operation>
  void launch_aside(const Operation& operation) {
    queue_.launch_aside(operation);
  }

  /// The operation may take over that of the next stage, if it is a Follower.
  template <class Follower, class Operation>
  void launch_open(const Operation& operation) {
    queue_.launch_open<Follower>(operation);
  }

 private:
  // A stage's uses are its reads and then its writes.
  std::size_t use_that_reads(FieldId field) const;
  std::size_t use_that_writes(FieldId field) const;

  const Stage& stage_;
  KernelQueue& queue_;
  Occasion occasion_;
  const Clock& clock_;
  const std::byte* step_values_;
  Range owned_;
};

}  // namespace spillway
