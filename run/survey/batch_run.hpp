#pragma once

#include "run/survey/adjoint_source.hpp"
#include "run/survey/batch.hpp"
#include "run/survey/batch_pass.hpp"
#include "run/survey/ledger.hpp"
#include "run/survey/loaded_model.hpp"

namespace spillway {

/// A batch on its way through its moves.
class BatchRun {
 public:
  /// It takes over the model's arrays. All that it is given must outlive it.
  BatchRun(const Problem& problem, const Job& job, LoadedModel& model, const Ledger::Task& task);

  /// Runs one pass. If it `may_go_on`, the next may begin within that.
  void advance(const Engine::Progress& progress, const std::function<bool()>& may_go_on);
  /// Nothing but `advance` may be called then.
  bool is_in_flight() const { return begun_ != nullptr; }
  bool done() const { return !is_in_flight() && itinerary_.done(); }

  Range turns() const { return record_.turns; }
  /// Of one shot, by the end of the pass that `advance` is running or has run.
  Index steps_done() const { return steps_done_; }
  /// The cells of all its shots, layers included.
  Index cells() const { return batch_.equation->stored.cells(); }
  /// About those that `save` and `write_sums` write.
  double saved_bytes() const;

  /// Writes a checkpoint, and returns its path. That of a finished batch holds only its results.
  std::filesystem::path save(const Destination& destination, const Identity& identity);
  /// For a gradient that is done.
  void write_sums(const Destination& destination, PartialSums& sums);

 private:
  std::unique_ptr<BatchPass> next_pass();
  void await_records();
  void finish_traces();
  void restore(const checkpoint::Reader& file);
  /// The arrays that an unfinished batch needs.
  std::vector<std::pair<SavedField, ArrayId>> saved_arrays() const;

  const Survey& survey_;
  BatchRecord record_;
  Batch batch_;
  BatchArrays arrays_;
  Engine& engine_;
  Itinerary itinerary_;
  Index steps_done_ = 0;
  std::optional<AdjointSource> source_;
  std::unique_ptr<BatchPass> begun_;
  bool on_gpu_;
  std::future<void> taking_;
  WorkerThread taker_;  ///< Beside a GPU, it takes a pass's records in while the next runs.
};

}  // namespace spillway
