#pragma once

#include "io/output/receiver_file.hpp"
#include "kernels/items.hpp"
#include "run/recorder.hpp"

namespace spillway {

/// Writes receivers.h5, the field at some points over time, and the gathers made from it.
///
/// A point's cells may lie in several tiles, so the kernels leave one sum for each point and
/// plane, and these are added here in order of z.
class Probes final : public Recorder {
 public:
  Probes(const Equation& equation, Range owned, TablePool& tables);

  bool due(Index step) const override { return step % receivers_.every == 0; }
  Index most_due(Index steps) const override { return ceil_div(steps, receivers_.every); }
  Index record_bytes() const override { return own_.size() * Index{sizeof(double)}; }
  Index host_bytes() const override;
  double disk_bytes() const override;
  Index hdf5_files() const override { return 1; }
  bool writes(const std::string& name) const override;
  void enqueue(ArrayId field, Range planes, Index offset, KernelQueue& queue) const override;
  bool sees_within_stages() const override { return true; }
  void enqueue_within(const std::function<void(const TapSums&)>& launch, Range planes, Index offset,
                      KernelQueue& queue) const override;
  void start(const Destination& destination) override;
  void collect(Instant instant, std::span<const std::byte> record) override;
  void finish() override;
  double saved_bytes(Index step) const override;
  void restore(const checkpoint::Reader& file) override;

  /// These two stand in for `save`, since a checkpoint may hold the earlier samples already.
  checkpoint::Place reserve_traces(checkpoint::Writer& file, Index step) const;
  void save_traces(checkpoint::PlaneWriter& file, const checkpoint::Place& place,
                   Index first_sample) const;
  /// Whether a checkpoint has the samples that this run would have taken by then.
  bool continues(const checkpoint::Reader& file) const;

 private:
  /// A receiver that is worked out from values which follow those of the receivers.
  struct Derived {
    Index receiver;
    Range values;
    decltype(CellProbe::read) read;
  };

  Range sums_in(Range planes) const;
  /// The samples before `step`, as a plane of one row for each.
  checkpoint::Shape saved_shape(Index step) const;

  const EquationInfo& info_;
  const Receivers& receivers_;
  std::vector<PlaneSum> sums_;  ///< In order of z.
  std::vector<Index> owners_;   ///< The value that each sum belongs to.
  Index values_;
  std::vector<Derived> derived_;
  Range own_;  ///< This rank's sums.
  Table<PlaneSum> sum_table_;
  Table<Tap> tap_table_;
  const OutputFolder* folder_ = nullptr;
  std::optional<ReceiverFile> file_;
  std::vector<double> beyond_;  ///< [sample][receiver], after the end of the run.
};

}  // namespace spillway
