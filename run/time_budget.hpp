#pragma once

#include <chrono>

#include "io/output/output_folder.hpp"
#include "run/deadline.hpp"
#include "run/job.hpp"
#include "run/stretch.hpp"

namespace spillway {

struct TimeLimit {
  std::chrono::steady_clock::time_point end;
  std::string name;

  double seconds_left() const {
    return std::chrono::duration<double>(end - std::chrono::steady_clock::now()).count();
  }
};

/// What a run may still do before its time limit, if it is to stop with a checkpoint.
class TimeBudget {
 public:
  /// Every rank calls it, since all try the disk at once, as they use it in a checkpoint. Only the
  /// lead's `limit` counts, and only the lead gets a budget.
  static std::unique_ptr<TimeBudget> start(const Problem& problem, const Job& job,
                                           const OutputFolder& folder,
                                           const std::optional<TimeLimit>& limit);

  TimeBudget(const Problem& problem, const Job& job, TimeLimit limit);

  Deadline& deadline() { return deadline_; }
  const std::string& name() const { return limit_.name; }

  /// Whether there is time for `in_flight` turns, then `pass`, and all that a stop after it writes,
  /// with the bytes that are `waiting` already.
  bool allows(const Stretch& pass, Index in_flight, Index waiting) const;

 private:
  const Problem& problem_;
  const Job& job_;
  TimeLimit limit_;
  Deadline deadline_;
};

}  // namespace spillway
