#pragma once

#include "engine/workload.hpp"
#include "run/recorder.hpp"

namespace spillway {

/// Whether it has one phase of plain steps, with a fused stage for them.
bool can_fuse(const Equation& equation);

/// How often records can cut a fused stage short in so many steps.
Index most_cuts(const Equation& equation, const std::vector<Recorder*>& recorders, Index steps);

/// Derives what the engine and the planner need from the fields and stages that an equation and
/// its recorders declare. They must outlive it.
Workload workload_of(const Equation& equation, const std::vector<Recorder*>& recorders,
                     Portion portion, bool fused = false);

/// About what a workload would be with its cells in so many `planes`; none unless those are more.
std::optional<Workload> turned_lengthways(Workload workload, Index planes);

}  // namespace spillway
