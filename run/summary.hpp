#pragma once

#include <nlohmann/json_fwd.hpp>

#include "run/checkpointer.hpp"
#include "run/performance.hpp"

namespace spillway {

enum class Status { done, stopped, failed };

struct Outcome {
  Status status;
  std::string reason;  ///< Why it stopped or failed.
  Index first_step;
  Instant reached;
  Index checkpoint_step;                        ///< Of the newest, or 0.
  std::optional<WrittenCheckpoint> checkpoint;  ///< The last that this run wrote.
  Performance performance;
  std::optional<Index> shots_done;  ///< In a survey.
};

/// What `spillway plan --json` prints.
std::string plan_json(const Problem& problem, const Job& job, Index first_step,
                      const std::vector<std::string>& warnings);

/// The text of summary.json.
std::string summary_json(const Problem& problem, const Job& job, const Outcome& outcome);

/// A GPU's part of the `ceilings` that plans, summaries and benchmarks report.
nlohmann::ordered_json describe_rates(const Rates& rates);

/// The tiles in a pass of the plan's full depth.
Index tiles_per_pass(const Problem& problem, const Plan& plan);

}  // namespace spillway
