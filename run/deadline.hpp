#pragma once

#include <filesystem>

#include "core/range.hpp"

namespace spillway {

/// Judges, from what passes and writing have taken so far, whether more fits into a time limit.
class Deadline {
 public:
  /// `seconds` are what the run has left as it starts.
  explicit Deadline(double seconds);

  void note_pass(Index steps, double seconds);
  void note_write(double bytes, double seconds);

  /// Whether the seconds `left` hold a pass of so many steps and then the writing of `bytes`.
  bool allows(double left, Index steps, double bytes) const;

 private:
  double margin_;
  double longest_pass_ = 0;
  Index deepest_pass_ = 0;
  double deepest_pass_seconds_ = 0;
  double seconds_per_byte_ = 0;
};

/// The time to write and sync so many bytes under the temporary name of `path`.
double time_trial_write(const std::filesystem::path& path, Index bytes);

}  // namespace spillway
