#pragma once

#include "run/job.hpp"

namespace spillway {

/// How fast a run went, and why no faster.
struct Performance {
  double gcells_per_second = 0;  ///< Over the passes alone.
  double cpu_share = 0;
  double setup_seconds = 0;
  double total_seconds = 0;
  EngineStatistics engine;
  std::array<double, activity_count> busy_seconds{};
  Index peak_host_bytes = 0;
  std::string bound_by;  ///< "kernels", "link", "cpu", "disk", "ghosts" or "output".
  std::string advice;
};

Performance assess(const Problem& problem, const Job& job, const EngineStatistics& statistics,
                   const Timeline& timeline, Index turns_done, double setup_seconds);

/// Adds up the bytes that all ranks moved, and the memory of those on the fullest machine.
void add_other_ranks(Performance& run, Ranks& ranks);

}  // namespace spillway
