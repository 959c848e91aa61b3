#pragma once

#include "run/recorder.hpp"

namespace spillway {

/// Writes history.csv, and so notices a field that is no longer finite.
class History final : public Recorder {
 public:
  /// With no `every`, rows are as frequent as is cheap at first, and thin out in a long run.
  /// An iteration has one at each check.
  History(Equation& equation, Range owned, std::optional<Index> every);

  bool due(Index step) const override;
  Index most_due(Index steps) const override;
  Index record_bytes() const override { return own_.size() * bands() * Index{sizeof(Totals)}; }
  double disk_bytes() const override { return saved_bytes(equation_.info().clock.steps + 1); }
  void enqueue(ArrayId field, Range planes, Index offset, KernelQueue& queue) const override;
  void start(const Destination& destination) override;
  void collect(Instant instant, std::span<const std::byte> record) override;
  void finish() override;
  void save(checkpoint::Writer& file, Index step) const override;
  double saved_bytes(Index step) const override;
  void restore(const checkpoint::Reader& file) override;

 private:
  Index bands() const { return tally_bands(layout_of(equation_.info().grid.shape)); }

  Equation& equation_;
  Range own_;  ///< Among the user's planes.
  Index interval_;
  bool thins_;
  Index last_row_step_ = -1;
  std::optional<FileDescriptor> file_;
};

}  // namespace spillway
