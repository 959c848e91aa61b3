#include "run/deadline.hpp"

#include <chrono>
#include <random>

#include <fcntl.h>

#include "core/file_descriptor.hpp"
#include "io/output/pending_file.hpp"

namespace spillway {

// The margin lets the process end, and its job ask to be requeued.
Deadline::Deadline(double seconds) : margin_(std::clamp(seconds / 20, 0.25, 60.0)) {}

void Deadline::note_pass(Index steps, double seconds) {
  longest_pass_ = std::max(longest_pass_, seconds);
  if (steps >= deepest_pass_) {
    deepest_pass_ = steps;
    deepest_pass_seconds_ = seconds;
  }
}

void Deadline::note_write(double bytes, double seconds) {
  seconds_per_byte_ = std::max(seconds_per_byte_, seconds / bytes);
}

bool Deadline::allows(double left, Index steps, double bytes) const {
  constexpr double pass_allowance = 1.25;
  constexpr double disk_allowance = 2;  // Others share it.
  // A short pass may take as long as a deep one, since both cross the link.
  const double pass =
      std::max(longest_pass_, deepest_pass_seconds_ * static_cast<double>(steps) /
                                  static_cast<double>(std::max<Index>(deepest_pass_, 1)));
  return pass_allowance * pass + disk_allowance * seconds_per_byte_ * bytes + margin_ <= left;
}

double time_trial_write(const std::filesystem::path& path, Index bytes) {
  std::string noise(std::min<Index>(bytes, 4 << 20), '\0');  // Some file systems compress.
  std::generate(noise.begin(), noise.end(),
                [random = std::minstd_rand()]() mutable { return static_cast<char>(random()); });
  const auto begin = std::chrono::steady_clock::now();
  const PendingFile trial(path);
  FileDescriptor file(trial.path(), O_WRONLY | O_CREAT | O_TRUNC);
  for (Index done = 0; done < bytes; done += std::ssize(noise)) {
    file.append(std::string_view(noise).substr(0, bytes - done));
    file.start_sync();
  }
  file.sync();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count();
}

}  // namespace spillway
