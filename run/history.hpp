#pragma once

#include "run/phases.hpp"
#include "run/recorder.hpp"

namespace spillway {

/// Writes history.csv, and so notices a field that is no longer finite.
class History final : public Recorder {
 public:
  /// With no `every`, rows are as frequent as is cheap at first, and thin out in a long run.
  /// A phase that has checks has one at each of those instead. An equation with no columns is given
  /// the usual ones.
  History(Equation& equation, const Phases& phases, Range owned, std::optional<Index> every);

  bool due(Index step) const override;
  Index most_due(Index steps) const override;
  std::span<const RecordStage> stages(int phase) const override { return stages_[phase]; }
  double disk_bytes() const override { return saved_bytes(equation_.clock.steps + 1); }
  void start(const Destination& destination) override;
  void collect(Instant instant, const Records& records) override;
  void finish() override;
  void save(checkpoint::Writer& file, Index step) const override;
  double saved_bytes(Index step) const override;
  void restore(const checkpoint::Reader& file) override;

 private:
  /// Whether `step` ended a phase without checks, whose row a resumed run could not make again.
  bool is_handover(Index step) const;

  const Equation& equation_;
  const Phases& phases_;
  std::vector<std::vector<RecordStage>> stages_;  ///< By phase.
  Index interval_;
  bool thins_;
  Index last_row_step_ = -1;
  std::optional<FileDescriptor> file_;
};

}  // namespace spillway
