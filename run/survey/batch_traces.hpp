#pragma once

#include "run/survey/real_table.hpp"
#include "run/trace_sampler.hpp"

namespace spillway {

/// The traces of a batch of shots, which it keeps in memory.
class BatchTraces final : public TraceSampler {
 public:
  /// What the stages recorded at one step.
  struct Record {
    Index step;
    std::vector<std::span<const std::byte>> fields;
  };

  BatchTraces(Equation& equation, const Survey& survey, std::vector<Index> shots,
              const DeckValue& section);

  Index host_bytes() const override;
  double disk_bytes() const override { return 0; }

  /// Makes room for them.
  void allocate();
  /// The records must follow those that it has had.
  void take(std::span<const Record> records);
  /// Corrects the traces of each shot that needs it, and returns which those are.
  std::vector<bool> correct();
  /// [trace][sample]
  const RealTable& table() const { return table_.value(); }
  /// Where a shot's receivers lie among the batch's.
  Range receivers_of(Index row) const { return {starts_[row], starts_[row + 1]}; }
  Index samples_beyond() const { return samples_beyond_; }

  /// These keep all but the table.
  void save(checkpoint::Writer& file, Index step) const override;
  void restore(const checkpoint::Reader& file) override;

 private:
  bool is_sample(Index step) const override {
    return step % receivers_.every == 0 && step / receivers_.every < samples_ + samples_beyond_;
  }
  void store(Index first_sample, std::span<const std::vector<double>> samples);
  bool correct_shot(Index row, const Correction& correction);

  const Survey& survey_;
  std::vector<Index> shots_;
  std::vector<Index> starts_{0};
  Index samples_;
  Index samples_beyond_ = 0;
  std::optional<RealTable> table_;
  std::vector<double> beyond_;  ///< [sample][trace]
};

}  // namespace spillway
