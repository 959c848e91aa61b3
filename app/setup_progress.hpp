#pragma once

#include <cstdio>

#include "core/scan.hpp"

namespace spillway {

/// While it lives, the long scans of set-up show their progress, and a stop signal ends them with
/// an Interruption. Short ones are left to finish, so that the run can stop with a checkpoint.
class SetupProgress {
 public:
  /// With no `stream`, it is silent.
  explicit SetupProgress(std::FILE* stream);

 private:
  void hear(const ScanProgress& scan);

  std::FILE* stream_;
  double last_seconds_ = 0;  ///< Of the present scan, as is the next.
  double next_seconds_ = 0;
  ScanWatch watch_;
};

}  // namespace spillway
