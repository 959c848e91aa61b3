#pragma once

#include <deque>
#include <future>

#include "engine/residency.hpp"
#include "engine/timeline.hpp"

namespace spillway {

/// Streams arrays from their files through the device's rings and back. Threads read a few tiles
/// ahead into each inbox, and write finished tiles from each outbox.
class FileResidency final : public Residency {
 public:
  /// All arguments must outlive it.
  FileResidency(const Storage& storage, Device& device, std::span<const Traffic> traffic,
                const Schedule& schedule, Timeline& timeline);

  void await(Range planes) override;
  Index fetch(Range planes) override;
  Index release(Range planes) override;
  void finished(Index tile) override;

  /// Waits for the last writes.
  void finish();

  Index bytes_read() const { return bytes_read_; }
  Index bytes_written() const { return bytes_written_; }

 private:
  using Transfers = std::deque<std::future<Index>>;

  void start_read(Index tile);
  Range results_of(Range released) const;
  /// Returns the bytes.
  Index await_oldest(Transfers& transfers);

  std::vector<const StoredArray*> fetched_;
  std::vector<const StoredArray*> written_;
  Device& device_;
  const Schedule& schedule_;
  Timeline& timeline_;
  Index tiles_awaited_ = 0;
  Index bytes_read_ = 0;
  Index bytes_written_ = 0;
  Transfers reads_;  ///< Last, since destroying them waits for their threads.
  Transfers writes_;
};

}  // namespace spillway
