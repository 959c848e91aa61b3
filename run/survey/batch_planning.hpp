#pragma once

#include "run/job.hpp"

namespace spillway {

/// What a survey's plan must keep to, and how to tile a workload.
struct BatchRoom {
  bool on_gpu;
  int threads;
  Rates rates;
  /// For arrays and traces. A plan takes the second only if none keeps to the first.
  std::array<Index, 2> host_bytes;
  std::function<std::optional<Plan>(const Workload&, const PlanOverrides&)> plan_with;
};

/// Chooses how many shots run together and, for a gradient, what is taped and stored. It sets those
/// in the job, and gives the problem the workload of its largest batch. If no plan fits, that is
/// the least that it could be.
std::optional<Plan> plan_batches(Problem& problem, Job& job, const PlanOverrides& overrides,
                                 const BatchRoom& room);

}  // namespace spillway
