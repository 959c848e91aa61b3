#pragma once

#include "engine/kernel_queue.hpp"
#include "engine/plan.hpp"
#include "engine/plane_file.hpp"

namespace spillway {

/// Views of all copies of one array. Those that the plan has no use for do not exist.
struct StoredArray {
  Role role;
  Range planes;
  Index plane_bytes;
  ArrayView home;
  std::unique_ptr<PlaneFile> file;
  ArrayView inbox;
  ArrayView outbox;
  ArrayView ring;
  ArrayView cpu_ring;
  ArrayView cpu_seam;

  /// Host memory that holds nothing between passes.
  std::span<std::byte> idle_memory() const {
    return {inbox.ring.base, static_cast<std::size_t>(inbox.ring.slots * plane_bytes)};
  }
};

/// Owns all the memory of a run, laid out as the plan says.
class Storage {
 public:
  /// `device` runs the kernels: it is the host itself if the plan uses no GPU.
  Storage(const Workload& workload, const Plan& plan, Device& device, Device& host);

  /// Copies the workload's tables to each processor, and makes room for its records. No pass may be
  /// under way.
  void take_tables(const Workload& workload, const Plan& plan, Device& device, Device& host);
  /// The device may touch no home before this.
  void finish_pinning();

  const std::vector<StoredArray>& arrays() const { return arrays_; }
  /// Keeps only the arrays that a pass has that `kind` of traffic for.
  std::vector<const StoredArray*> arrays_in(std::span<const Traffic> traffic,
                                            bool Traffic::*kind = &Traffic::used) const;
  /// Passes that overlap use each `side` of the records in turn. In a ring that wraps, their plane
  /// 0 comes after `planes_before` others.
  Workspace device_workspace(int side, Index planes_before) const;
  Workspace host_workspace(int side) const;
  /// The second exists only between ranks.
  std::span<std::byte> transfer_buffer(int which = 0) const { return transfer_buffers_[which]; }

 private:
  std::byte* allocate(Device& device, Space space, Index bytes);

  std::vector<Buffer> buffers_;
  // These two come after the buffers, so that they unpin them first.
  std::vector<std::future<Buffer>> pinning_;
  std::vector<Buffer> pins_;
  std::vector<StoredArray> arrays_;
  Workspace on_device_;
  Workspace on_host_;
  Index side_bytes_ = 0;
  Index table_room_ = 0;
  std::array<Buffer, 2> tables_;  ///< On the host and on the device, as are the next.
  std::array<Buffer, 2> records_;
  std::array<std::span<std::byte>, 2> transfer_buffers_;
};

/// Queues a copy of those of `planes` that both views have. Returns the bytes.
Index copy_planes(Device& device, Stream stream, Direction direction, const ArrayView& to,
                  const ArrayView& from, Range planes);

}  // namespace spillway
