#pragma once

#include "engine/engine.hpp"
#include "run/job.hpp"
#include "run/survey/batch.hpp"

namespace spillway {

/// An engine that holds a survey's model from batch to batch. Only a batch with other arrays, for
/// other layers or another number of shots, has it loaded again.
class LoadedModel {
 public:
  /// Both must outlive it.
  LoadedModel(const Job& job, Timeline& timeline) : job_(job), timeline_(timeline) {}

  /// It serves the batch until the next is given. Throws InputError where an input is unusable.
  Engine& engine_for(Batch& batch, const FieldArrays& arrays);

  /// Of all the batches.
  EngineStatistics statistics() const;

 private:
  const Job& job_;
  Timeline& timeline_;
  Ranks alone_;
  Workload workload_;
  std::optional<Engine> engine_;
  EngineStatistics earlier_;
};

}  // namespace spillway
