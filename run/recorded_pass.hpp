#pragma once

#include "run/background_writer.hpp"
#include "run/phases.hpp"
#include "run/stage_pass.hpp"
#include "run/stretch.hpp"

namespace spillway {

/// Some steps of the present phase, with the recorders' stages between them.
class RecordedPass final : public StagePass {
 public:
  /// Only the `first` pass of a run records the step that it starts from.
  RecordedPass(const Equation& equation, const Phases& phases, FieldArrays& arrays,
               const Workload& workload, const std::vector<Recorder*>& recorders,
               const Stretch& stretch, bool first);

  /// The most that a pass of so many turns records, with its step values.
  static Index most_bytes(const Equation& equation, const std::vector<Recorder*>& recorders,
                          bool fused, Index turns);

  const Stretch& stretch() const { return stretch_; }
  bool opens_cycle() const { return opens_cycle_; }
  bool closes_cycle() const { return closes_cycle_; }

  /// Takes a copy of the finished pass's records, for the lead to hand to their recorders in order
  /// of time. The task does not need the pass.
  WritingTask gather(const std::byte* records, Ranks& ranks) const;

 private:
  struct Slot {
    Recorder* recorder;
    Index step;
    std::vector<Range> parts;  ///< The bytes of each of its stages.
  };

  /// Makes room for a recorder's record of `step`, and calls `add_one(stage, offset)` for each of
  /// its stages.
  template <class Add>
  void add_record(Recorder& recorder, Index step, const Add& add_one);
  void add_records(const std::vector<Recorder*>& recorders, Index step, bool resumes,
                   std::optional<double> substep = std::nullopt);
  void add_all(const std::vector<Stage>& stages, Range steps);
  /// What comes before the first step, once the step values are there.
  void add_beginning(const std::vector<Recorder*>& recorders, bool first);
  void add_whole_steps(const std::vector<Recorder*>& recorders, bool first);
  void add_turns(const std::vector<Recorder*>& recorders, bool first);
  void add_steps(const std::vector<Recorder*>& recorders, Range steps,
                 const std::vector<Index>& values_offsets);

  const Phases& phases_;
  const std::vector<Stage>& step_;  ///< Fused, if the workload is.
  Stretch stretch_;
  bool opens_cycle_;
  bool closes_cycle_;
  Index record_bytes_ = 0;
  std::vector<Slot> slots_;  ///< In order of time.
};

}  // namespace spillway
