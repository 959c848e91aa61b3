#include "app/setup_progress.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/caller.hpp"
#include "app/stop_signals.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"

namespace spillway {

SetupProgress::SetupProgress(std::FILE* stream)
    : stream_(stream), watch_(std::bind_front(&SetupProgress::hear, this)) {}

void SetupProgress::hear(const ScanProgress& scan) {
  constexpr double long_seconds = 2;
  if (const std::optional<std::string> signal = stop_signal();
      signal && scan.seconds > long_seconds / 10 && scan.seconds_left() > long_seconds) {
    throw Interruption(fmt::format(
        "stopped by {} during set-up, with nothing to save; the output folder is as it was",
        *signal));
  }
  if (scan.seconds < last_seconds_) {
    next_seconds_ = 0;
  }
  last_seconds_ = scan.seconds;
  if (has_caller() && scan.seconds > std::max(next_seconds_, long_seconds / 4)) {
    next_seconds_ = scan.seconds + long_seconds / 10;
    tell_caller("setup", {{"subject", scan.subject}, {"fraction", scan.fraction}});
  }
  if (stream_ == nullptr || scan.seconds < std::max(next_seconds_, long_seconds)) {
    return;
  }
  next_seconds_ = scan.seconds + std::clamp(scan.seconds / 2, long_seconds, 60.0);
  const std::string line =
      fmt::format("set-up   reading {}: {}%, {} left\n", scan.subject,
                  static_cast<int>(100 * scan.fraction), format_duration(scan.seconds_left()));
  std::fputs(line.c_str(), stream_);  // A log that cannot be written does not end the run.
  std::fflush(stream_);
}

}  // namespace spillway
