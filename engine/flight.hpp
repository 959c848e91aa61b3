#pragma once

#include "engine/storage.hpp"

namespace spillway {

/// A program with the length of its pass, which is at most the plan's.
struct Pass {
  const Program* program;
  Index steps;
  Index stages;
};

/// A pass under way, which may have begun in the last tiles of the one before.
struct Flight {
  Flight(const Pass& work, const Schedule& schedule, const Storage& storage, Device& device,
         int records_side, Index ring_planes_before)
      : pass(work),
        whole(schedule),
        side(records_side),
        planes_before(ring_planes_before),
        on_device(storage.device_workspace(side, planes_before)),
        on_host(storage.host_workspace(side)),
        stage(device, on_device) {}
  Flight(const Flight&) = delete;
  Flight& operator=(const Flight&) = delete;
  ~Flight() = default;

  Pass pass;
  Schedule whole;
  int side;
  Index planes_before;
  Workspace on_device;
  Workspace on_host;
  Stage stage;
  Index tiles_queued = 0;
};

}  // namespace spillway
