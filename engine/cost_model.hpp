#pragma once

#include "engine/plan.hpp"
#include "engine/rates.hpp"

namespace spillway {

/// What a model of kernels, link, disk and launches expects of one pass with no CPU share.
struct PassCost {
  double seconds = 0;
  double kernel_seconds = 0;
  double link_seconds = 0;

  /// The part of its time that is saved if the CPU takes a `share` of the work and is not late.
  /// The link carries as much more as a share of `seam` would spare it.
  double saving(double share, double seam) const;
};

/// For a pass of `length` steps, in a run of so many `steps`.
PassCost pass_cost(const Workload& workload, const Plan& plan, Index length, Index steps,
                   const Rates& ceilings);

/// See PassCost::saving. Planes that the CPU only begins still cross, with their temporary arrays.
double seam_cost(const Workload& workload, const Lean& lean);

/// The slab that makes a pass one tile.
Index whole_slab(const Workload& workload, Index steps);

/// With the CPU as the device.
Rates guessed_rates(int threads);
double guessed_cpu_step_seconds(const Workload& workload, int threads);

}  // namespace spillway
