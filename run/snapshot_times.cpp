#include "run/snapshot_times.hpp"

#include <cmath>

#include <fmt/format.h>

namespace spillway {

SnapshotTimes::SnapshotTimes(const DeckValue& section, const OutputSettings& settings,
                             const Clock& clock)
    : clock_(clock), start_(settings.start.value_or(0)) {
  for (const char* name : {"interval", "start"}) {
    if (section[name] && clock.counts_iterations) {
      section[name].refuse("a steady solve has no time; use output.every, which counts iterations");
    }
  }
  if (!settings.has_snapshots()) {
    return;
  }
  first_ = nearest_step(start_);
  every_ = settings.every.value_or(settings.interval ? 1 : never);
  if (settings.interval > clock.dt) {
    interval_ = settings.interval;
  } else if (settings.interval && *settings.interval < 0.999 * clock.dt) {
    section["interval"].warn(fmt::format(
        "is shorter than the step of {:.6g} s, so every step has a snapshot; raise it, or lower "
        "time.dt",
        clock.dt));
  }
  if (first_ == never) {
    section["start"].warn(
        fmt::format("the run ends before it, at {:.6g} s, and so has no snapshot", clock.end));
  }
}

Index SnapshotTimes::nearest_step(double time) const {
  constexpr double rounding = 1e-9;
  // A longer run would take the same snapshots, except in a last step that was cut short.
  const double beyond = clock_.last_dt == clock_.dt ? 0.5 - rounding : rounding;
  if (time > clock_.end * (1 + 1e-15) + beyond * clock_.dt) {
    return never;
  }
  const Index step = std::min(static_cast<Index>(time / clock_.dt + 0.5 + rounding), clock_.steps);
  const bool end_is_nearer =
      step + 1 == clock_.steps && clock_.end - time < time - clock_.time(step);
  return end_is_nearer ? clock_.steps : step;
}

Index SnapshotTimes::next_from(Index step) const {
  if (step <= first_) {
    return first_;
  }
  if (!interval_) {
    return first_ + round_up(step - first_, every_);
  }
  // Each time comes from its number alone, so that rounding cannot add up.
  const double before = (static_cast<double>(step - 2) * clock_.dt - start_) / *interval_;
  for (auto number = static_cast<Index>(std::max(before, 0.0));; ++number) {
    if (const Index found = nearest_step(start_ + static_cast<double>(number) * *interval_);
        found >= step) {
      return found;
    }
  }
}

Index SnapshotTimes::least_gap() const {
  // A last step that was cut short may come one sooner.
  return interval_ ? static_cast<Index>(std::clamp(*interval_ / clock_.dt - 1, 1.0, double{never}))
                   : every_;
}

Index SnapshotTimes::count(Index last) const {
  if (last < first_) {
    return 0;
  }
  return 1 + (interval_ ? static_cast<Index>(static_cast<double>(last - first_ + 1) * clock_.dt /
                                             *interval_)
                        : (last - first_) / every_);
}

}  // namespace spillway
