#pragma once

#include "run/budgets.hpp"
#include "run/job.hpp"

namespace spillway {

/// Fills in a job whose GPU has been looked for. Every rank takes these steps, in order.
class Planning {
 public:
  Planning(Problem& problem, const Machine& machine, Job& job);

  void choose_processor(Purpose purpose, const std::string& why_no_gpu);
  void choose_tiling();
  void note_exposed_link();
  void settle_memory(Purpose purpose);

 private:
  void fall_back_to_cpu(const std::string& why);
  std::optional<Plan> plan_with(const Workload& workload, const PlanOverrides& overrides,
                                std::optional<Index> gpu_bytes) const;
  /// A somewhat slower plan, if only that keeps its arrays within `room` on the host.
  Plan lean_enough(const Workload& workload, const PlanOverrides& overrides, const Plan& plan,
                   Index room) const;
  std::optional<Plan> survey_plan(const PlanOverrides& overrides,
                                  std::optional<Index> gpu_bytes) const;
  /// Refuses if there is none.
  Plan plan_for(const PlanOverrides& overrides, std::optional<Index> gpu_bytes) const;
  Rates rates() const { return job_.ceilings.value_or(Rates{}); }
  Index steps() const { return problem_.equation->turns_in(problem_.clock().steps); }
  bool may_fuse() const;
  Workload fused_workload() const;
  bool suits_fusion() const;
  std::optional<Plan> fused_plan() const;
  Index probe_bytes() const;
  /// In host memory.
  Index array_bytes(const Workload& workload, const Plan& plan) const;

  Problem& problem_;
  Workload& workload_;
  const Machine& machine_;
  Job& job_;
  Budgets budgets_;
  int driving_threads_ = 1;
  std::optional<Index> gpu_bytes_;  ///< For all that share the GPU; none on the CPU.
};

}  // namespace spillway
