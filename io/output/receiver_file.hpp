#pragma once

#include <functional>

#include "io/output/field_file.hpp"

namespace spillway {

/// Values at some points over time, streamed to HDF5 as /traces [receiver, sample], with /time
/// and /positions.
class ReceiverFile {
 public:
  ReceiverFile(const std::filesystem::path& path, const std::vector<Triple<double>>& positions,
               Index samples, Precision precision, const Provenance& provenance);

  /// Adds /names.
  void name_receivers(const std::vector<std::string>& names) const {
    file_.write_texts("/names", names);
  }
  /// The next sample, one value for each receiver.
  void append(double time, std::span<const double> values);
  /// Calls `take` with some of the samples so far, a few [sample][receiver] at a time.
  void replay(Range samples, const std::function<void(std::span<const double>)>& take) const;

  // For the rest, all samples must have been appended.
  Index receivers() const { return receivers_; }
  Index samples() const { return written_ + std::ssize(times_); }
  /// [receiver][sample]
  std::vector<double> read_traces(Range receivers);
  void replace_traces(Range receivers, std::span<const double> values);
  void set(const std::string& attribute, Index value) const { file_.set(attribute, value); }
  void commit();

 private:
  hdf5::Slab slab_of(Range samples) const;
  hdf5::Slab whole_traces(Range receivers) const;
  void flush();

  Index receivers_;
  Index block_samples_;
  Index written_ = 0;
  std::vector<double> times_;
  std::vector<double> block_;  ///< [sample][receiver]
  PendingFile pending_;
  hdf5::File file_;
  hdf5::Dataset traces_;
  hdf5::Dataset time_;
};

}  // namespace spillway
