#pragma once

#include "run/stage_pass.hpp"
#include "run/survey/batch_arrays.hpp"
#include "run/survey/batch_traces.hpp"

namespace spillway {

/// One move of a batch.
class BatchPass final : public StagePass {
 public:
  /// `all_steps` are those of a shot. All but the move must outlive it.
  BatchPass(const Equation& equation, BatchArrays& arrays, const BatchTraces& traces,
            const Move& move, Index all_steps);

  /// Finds its records among the finished pass's.
  std::vector<BatchTraces::Record> records_in(const std::byte* all) const;

 private:
  /// The offset of each stage's values.
  std::vector<Index> add_values(const Phase& phase);
  void add_step(const Phase& phase, Index step, const std::vector<Index>& offsets);
  void add_record(Index step);
  void clear_lasting();
  void replay_onto_tape(const std::vector<Index>& offsets);
  void reverse(const std::vector<Index>& offsets);

  BatchArrays& own_;
  const BatchTraces& traces_;
  Move move_;
  Index record_bytes_ = 0;
  std::vector<std::pair<Index, Index>> records_;  ///< The step and the offset of each.
};

}  // namespace spillway
