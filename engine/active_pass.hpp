#pragma once

#include "engine/storage.hpp"

namespace spillway {

/// A pass under way, which may have begun in the last tiles of the one before.
struct ActivePass {
  ActivePass(const Pass& work, const Schedule& schedule, const Storage& storage, Device& device,
             const Banding& banding, int side, Index ring_planes_before)
      : pass(work),
        whole(schedule),
        planes_before(ring_planes_before),
        on_device(storage.device_workspace(side, planes_before)),
        on_host(storage.host_workspace(side)),
        queue(device, on_device, banding) {}
  ActivePass(const ActivePass&) = delete;
  ActivePass& operator=(const ActivePass&) = delete;
  ~ActivePass() = default;

  const Pass& pass;
  Schedule whole;
  Index planes_before;
  Workspace on_device;
  Workspace on_host;
  KernelQueue queue;
  Index tiles_queued = 0;
};

}  // namespace spillway
