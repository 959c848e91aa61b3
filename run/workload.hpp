#pragma once

#include "engine/workload.hpp"
#include "run/recorder.hpp"

namespace spillway {

/// The most steps that one stage of this equation can take.
Index fusable_steps(const Equation& equation);

/// How often records can cut a fused stage short in so many steps.
Index most_cuts(const std::vector<Recorder*>& recorders, Index steps);

/// Derives what the engine and the planner need from the fields and stages that an equation and
/// its recorders declare. They must outlive it.
Workload workload_of(const Equation& equation, const std::vector<Recorder*>& recorders,
                     Portion portion, Index steps_per_stage = 1);

/// About what a workload would be with its cells in so many `planes`; none unless those are more.
std::optional<Workload> turned_lengthways(Workload workload, Index planes);

}  // namespace spillway
