#pragma once

#include "run/survey/batch_arrays.hpp"
#include "run/survey/batch_traces.hpp"

namespace spillway {

/// Shots that run side by side, with no array allocated. Its parts refer to each other.
struct Batch {
  /// The equation is the survey's for those shots, or its largest for as many.
  Batch(const Survey& whole, std::vector<Index> own_shots, std::unique_ptr<Equation> own_equation,
        const DeckValue& deck);
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;

  /// It must not outlive the batch.
  Workload workload(const BatchPlan& plan);

  const Survey& survey;
  std::vector<Index> shots;
  std::unique_ptr<Equation> equation;
  BatchTraces traces;
};

}  // namespace spillway
