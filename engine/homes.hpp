#pragma once

#include "engine/ranks.hpp"
#include "engine/storage.hpp"

namespace spillway {

using FillPlanes = std::function<void(Range planes, std::byte* data)>;
using VisitPlanes = std::function<void(Range planes, const std::byte* data)>;

/// The host's way to the arrays between passes, wherever their homes are.
class Homes {
 public:
  /// All arguments must outlive it.
  Homes(const Workload& workload, const Plan& plan, const Storage& storage, Device& device,
        Device& host, Ranks& ranks);

  /// Calls `fill` with consecutive owned parts of `planes`, to set them, padding too.
  void write(const StoredArray& array, Range planes, const FillPlanes& fill);
  /// Calls `visit` with consecutive parts of `planes`, which the array must have.
  void read(const StoredArray& array, Range planes, const VisitPlanes& visit);
  /// Sets the ghosts of a pass with that lean from the planes that they stand for.
  void fill_ghosts(const StoredArray& array, const Lean& lean);

 private:
  bool in_place() const { return storage_.transfer_buffer().empty(); }
  Index planes_at_once(const StoredArray& array) const;
  /// Where the host puts planes for `store`: their home, or a transfer buffer.
  std::span<std::byte> room(const StoredArray& array, Range planes, int buffer = 0) const;
  std::span<const std::byte> fetch(const StoredArray& array, Range planes);
  void store(const StoredArray& array, Range planes, std::span<const std::byte> data);
  void wrap_round(const StoredArray& array, Range ghosts);
  void exchange(const StoredArray& array, int direction, Index depth);

  const Workload& workload_;
  const Plan& plan_;
  const Storage& storage_;
  Device& device_;
  Device& host_;
  Ranks& ranks_;
  Index message_bytes_;  ///< What every rank's transfer buffers hold.
};

}  // namespace spillway
