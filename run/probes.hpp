#pragma once

#include <deque>
#include <map>

#include "io/output/receiver_file.hpp"
#include "run/probe_sums.hpp"

namespace spillway {

/// Writes receivers.h5, which has some fields at some points over time, and the gathers that are
/// made from them.
class Probes final : public Recorder {
 public:
  Probes(Equation& equation, Range owned, const DeckValue& section);

  bool due(Index step) const override;
  Index most_due(Index steps) const override;
  std::span<const RecordStage> stages(int /*phase*/) const override { return stages_; }
  bool sees_within_stages() const override { return true; }
  Index host_bytes() const override;
  double disk_bytes() const override;
  Index hdf5_files() const override { return 1; }
  bool writes(const std::string& name) const override;
  void start(const Destination& destination) override;
  void collect(Instant instant, const Records& records) override;
  void finish() override;
  double saved_bytes(Index step) const override;
  void save(checkpoint::Writer& file, Index step) const override;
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
  bool is_sample(Index step) const {
    return clock_.counts_iterations ? step == only_step_
                                    : step % receivers_.every == 0 &&
                                          !(step == clock_.steps && receivers_.skips_end(clock_));
  }
  bool has_table() const { return receivers_.are_probes && !receivers_.names.empty(); }
  std::string segy_name(const std::string& dataset) const;
  /// Interpolates the fields that are ahead of the clock back to it.
  void bring_back(Index step, std::vector<double>& values) const;
  void append(double time, const std::vector<double>& values);
  /// Of the fields with the unit of the first that is not all 0.
  std::size_t loudest_field() const;
  Index trace_count() const { return std::ssize(receivers_.positions) * std::ssize(fields_); }
  /// The samples before `step`, as a plane of one row for each.
  checkpoint::Shape saved_shape(Index step) const;

  const Clock& clock_;
  const Receivers& receivers_;
  std::deque<ProbeSums> fields_;
  std::vector<RecordStage> stages_;
  std::vector<ReceiverFile::Traces> datasets_;
  std::vector<FieldSpec> specs_;
  std::vector<double> peaks_;
  int steps_in_a_sample_ = 1;
  std::optional<Index> only_step_;
  std::map<Index, std::vector<double>> recent_;  ///< By step, where a sample takes several.
  const OutputFolder* folder_ = nullptr;
  std::optional<ReceiverFile> file_;
  std::vector<double> beyond_;  ///< [sample][trace], after the end of the run.
};

}  // namespace spillway
