#pragma once

#include <chrono>
#include <functional>
#include <string_view>

#include "core/range.hpp"

/// Long loops of set-up report here, so that whoever started them can show and stop them.
namespace spillway {

struct ScanProgress {
  std::string_view subject;
  double fraction;
  double seconds;  ///< Since this scan began.

  double seconds_left() const { return seconds * (1 - fraction) / fraction; }
};

/// While it lives, its listener hears this thread's scans. It may throw to end one.
class ScanWatch {
 public:
  using Listener = std::function<void(const ScanProgress&)>;

  explicit ScanWatch(Listener listener);
  ScanWatch(const ScanWatch&) = delete;
  ScanWatch& operator=(const ScanWatch&) = delete;
  ~ScanWatch();

 private:
  Listener listener_;
};

/// While it lives, it names what this thread's scans read. The text must outlive it.
class ScanSubject {
 public:
  explicit ScanSubject(std::string_view name);
  ScanSubject(const ScanSubject&) = delete;
  ScanSubject& operator=(const ScanSubject&) = delete;
  ~ScanSubject();

 private:
  std::string_view outer_;
};

/// A loop over `total` of anything.
class Scan {
 public:
  explicit Scan(Index total) : total_(total) {}

  /// May throw, so it must not be called inside a parallel loop.
  void advance(Index amount);

 private:
  Index total_;
  Index done_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace spillway
