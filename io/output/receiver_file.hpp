#pragma once

#include <functional>

#include "io/output/field_file.hpp"

namespace spillway {

/// Values at some points over time, streamed to HDF5 as datasets [receiver, sample], with /time and
/// /positions. Its traces are numbered through all receivers of one dataset after another.
class ReceiverFile {
 public:
  struct Traces {
    std::string name;
    std::string unit;
  };

  ReceiverFile(const std::filesystem::path& path, const std::vector<Traces>& datasets,
               const std::vector<Triple<double>>& positions, Index samples, Precision precision,
               const Provenance& provenance);

  /// A steady solve's /time counts iterations instead.
  void count_seconds() const { time_.describe("s", {"time"}); }
  /// Adds /names.
  void name_receivers(const std::vector<std::string>& names) const {
    file_.write_texts("/names", names);
  }
  /// The next sample, one value for each trace.
  void append(double time, std::span<const double> values);
  /// Calls `take` with some of the samples so far, a few [sample][trace] at a time.
  void replay(Range samples, const std::function<void(std::span<const double>)>& take) const;

  // For the rest, all samples must have been appended.
  Index traces() const { return receivers_ * std::ssize(datasets_); }
  Index samples() const { return written_ + std::ssize(times_); }
  /// [trace][sample]
  std::vector<double> read_traces(Range wanted);
  void replace_traces(Range wanted, std::span<const double> values);
  void set(const std::string& attribute, Index value) const { file_.set(attribute, value); }
  void commit();

 private:
  /// Calls `visit(dataset, slab, offset)` for each dataset's part of a table [trace][sample].
  template <class Visit>
  void for_each_slab(Range wanted, Range samples, const Visit& visit) const;
  std::vector<double> read(Range wanted, Range samples) const;
  void write(Range wanted, Range samples, std::span<const double> values) const;
  void flush();

  Index receivers_;
  Index block_samples_;
  Index written_ = 0;
  std::vector<double> times_;
  std::vector<double> block_;  ///< [sample][trace]
  PendingFile pending_;
  hdf5::File file_;
  std::vector<hdf5::Dataset> datasets_;
  hdf5::Dataset time_;
};

}  // namespace spillway
