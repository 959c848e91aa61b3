#pragma once

#include <array>
#include <chrono>
#include <string_view>
#include <vector>

#include "core/range.hpp"

namespace spillway {

enum class Activity {
  upload,
  kernels,
  download,
  cpu,
  waiting_for_cpu,
  output,
  waiting_for_disk,
  ghosts
};
inline constexpr int activity_count = 8;

constexpr std::string_view name_of(Activity activity) {
  constexpr std::array<std::string_view, activity_count> names{
      "upload",          "kernels", "download",         "cpu",
      "waiting_for_cpu", "output",  "waiting_for_disk", "ghosts"};
  return names[static_cast<int>(activity)];
}

/// A stretch of one activity, in seconds since the run began.
struct Span {
  Activity activity;
  double begin;
  double end;
  Range planes;
};

/// Where a run's time went. For one thread at a time.
class Timeline {
 public:
  /// Spans past this many are counted in the totals but not kept.
  static constexpr std::size_t max_spans = 1'000'000;

  explicit Timeline(bool keeps_spans = false) : keeps_spans_(keeps_spans) {}

  double now() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  void add(const Span& span) {
    seconds_[static_cast<int>(span.activity)] += span.end - span.begin;
    if (keeps_spans_ && spans_.size() < max_spans) {
      spans_.push_back(span);
    }
  }

  /// Calls `work` and counts its time.
  template <class Work>
  void time(Activity activity, const Work& work) {
    const double begin = now();
    work();
    add({activity, begin, now(), {}});
  }

  double seconds(Activity activity) const { return seconds_[static_cast<int>(activity)]; }
  const std::vector<Span>& spans() const { return spans_; }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool keeps_spans_;
  std::array<double, activity_count> seconds_{};
  std::vector<Span> spans_;
};

}  // namespace spillway
