#pragma once

#include "engine/residency.hpp"
#include "engine/timeline.hpp"

namespace spillway {

/// A tile whose work is over. Times are in seconds since the driver began.
struct FinishedTile {
  Span upload;
  Span kernels;
  Span download;
  Index bytes_to_device = 0;
  Index bytes_to_host = 0;
  double fraction_done = 0;  ///< Of this driver's work in the pass.
};

/// One processor's part of a pass.
struct Leg {
  const Schedule& schedule;
  const Program& program;
  Stage& stage;
  Residency& residency;
  Index first_tile = 0;
};

/// The one tile loop, for every processor and memory mode: fetch, compute and release on three
/// streams, with as many tiles in flight. Returns when all work is over.
///
/// A pass's last tiles fetch nothing and have ever less to do, and its first release nothing and
/// have ever more. So `next` is asked for a following leg, whose first tiles then ride in these.
void drive(Device& device, const Leg& leg,
           const std::function<void(const FinishedTile&)>& on_finished,
           const std::function<const Leg*()>& next = {});

}  // namespace spillway
