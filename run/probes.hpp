#pragma once

#include "run/trace_sampler.hpp"

namespace spillway {

/// Writes receivers.h5, which has some fields at some points over time, and the gathers that are
/// made from them.
class Probes final : public TraceSampler {
 public:
  Probes(Equation& equation, Range owned, const DeckValue& section)
      : TraceSampler(equation, owned, section), peaks_(specs_.size()) {}

  static constexpr double picture_bytes = 512 << 10;

  Index host_bytes() const override;
  double disk_bytes() const override;
  Index hdf5_files() const override { return 1; }
  bool writes(const std::string& name) const override;
  void start(const Destination& destination) override;
  void collect(Instant instant, const Records& records) override;
  void finish() override;
  double saved_bytes(Index step) const override;

  void restore(const checkpoint::Reader& file) override;

  /// A steady solve has one sample, at whatever step it ends.
  void sample_only(Index step) { only_step_ = step; }

  /// These two save the traces themselves, since a checkpoint may hold the earlier samples already.
  checkpoint::Place reserve_traces(checkpoint::Writer& file, Index step) const;
  void save_traces(checkpoint::PlaneWriter& file, const checkpoint::Place& place,
                   Index first_sample) const;
  /// Whether a checkpoint has the samples that this run would have taken by then.
  bool continues(const checkpoint::Reader& file) const;

 private:
  bool is_sample(Index step) const override {
    return clock_.counts_iterations ? step == only_step_
                                    : step % receivers_.every == 0 &&
                                          !(step == clock_.steps && receivers_.skips_end(clock_));
  }
  bool has_table() const { return receivers_.are_probes && !receivers_.names.empty(); }

  void append(double time, const std::vector<double>& values);

  /// The samples before `step`, as a plane of one row for each.
  checkpoint::Shape saved_shape(Index step) const;

  std::vector<double> peaks_;

  std::optional<Index> only_step_;

  const OutputFolder* folder_ = nullptr;
  std::optional<ReceiverFile> file_;
  std::vector<double> beyond_;  ///< [sample][trace], after the end of the run.
};

}  // namespace spillway
