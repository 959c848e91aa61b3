#pragma once

#include "engine/pass.hpp"
#include "run/field_arrays.hpp"
#include "run/recorder.hpp"

namespace spillway {

/// A pass that is put together from declared stages. They, and all that it is given, must outlive
/// it. Passes must run in the order in which they were made, since each moves the fields on.
class StagePass : public Pass {
 public:
  StagePass(const Equation& equation, FieldArrays& arrays, Range owned, Index steps)
      : Pass(steps, arrays.specs().size()), equation_(equation), arrays_(arrays), owned_(owned) {}

  void enqueue(Index number, KernelQueue& queue) const override;
  std::span<const std::byte> step_values() const override { return step_values_; }

  /// A stage of a step also updates ghosts. Any other keeps to the rank's own planes.
  void add(const Stage& stage, const StageCall::Occasion& occasion);

 protected:
  /// Works out a stage's values for some steps, and returns their offset.
  Index add_step_values(const Stage& stage, Range steps);
  Index add_turn_values(const Stage& stage, Index step, Index turn);
  /// Takes a record of the field as it is after the occasion's steps of a `fused` stage, which must
  /// be added next.
  void add_within(const Stage& fused, const RecordStage& record,
                  const StageCall::Occasion& occasion);
  void end_step(const Phase& phase) { arrays_.end_step(phase); }
  /// With nothing to copy `from`, it sets the array to 0.
  void add_copy(std::optional<ArrayId> from, ArrayId to);
  /// Leaves every field of state in an array that lasts.
  void bring_home();

  const Equation& equation() const { return equation_; }

 private:
  struct Entry {
    const Stage* stage;  ///< Null for a copy.
    StageCall::Occasion occasion;
    const RecordStage* within = nullptr;
  };

  const Equation& equation_;
  FieldArrays& arrays_;
  Range owned_;
  std::vector<Entry> entries_;
  std::vector<std::byte> step_values_;
};

/// Step values and records each start on such a boundary.
constexpr Index aligned_bytes(Index bytes) {
  return round_up(bytes, alignof(std::max_align_t));
}

}  // namespace spillway
