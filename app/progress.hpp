#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "core/range.hpp"

namespace spillway {

/// Shows a run's progress on standard output: a bar on a terminal, plain lines in a log.
class ProgressDisplay {
 public:
  /// A `launched` rank may be given a terminal even if its launcher writes to a log.
  ProgressDisplay(Index steps, Index cells, bool launched);
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  /// Clears the bar, so that whatever is printed next starts a clean line.
  ~ProgressDisplay();

  /// For a run whose end is not known: `standing` takes the place of the bar and the time left.
  void leave_open(std::function<std::string()> standing) { standing_ = std::move(standing); }

  /// The first call starts the clock, and gives the step that the run starts from.
  void update(double steps_done);

 private:
  std::string status(double steps_done, double seconds) const;

  Index steps_;
  Index cells_;
  bool terminal_;
  std::function<std::string()> standing_;
  std::optional<std::chrono::steady_clock::time_point> start_;
  double first_step_ = 0;
  double next_seconds_;
  bool showed_end_ = false;
};

}  // namespace spillway
