#pragma once

#include "run/job.hpp"

// Readies the updates that an equation has only as source text.
namespace spillway {

/// Before the tiling is chosen: refuses a back end that cannot compile, and keeps the CPU out of a
/// GPU's run if it has no compiler.
void check_compilers(Problem& problem, Purpose purpose, Job& job);

/// Compiles them for the processors that the job's plan uses, or takes them from the cache.
void compile_updates(const Problem& problem, const Machine& machine, Job& job);

}  // namespace spillway
