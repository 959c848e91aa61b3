#pragma once

#include <functional>

#include "io/output/field_file.hpp"

namespace spillway {

inline constexpr const char* dispersion_attribute = "dispersion_removed";
/// The speed that the absorbing layers of a run of sound were tuned to.
inline constexpr const char* layer_speed_attribute = "layer_speed";
/// The centre of the sources, in a file of one shot.
inline constexpr const char* source_attribute = "source_position";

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
  /// For whole traces at so many `times`, which `replace_traces` must all set.
  ReceiverFile(const std::filesystem::path& path, const std::vector<Traces>& datasets,
               const std::vector<Triple<double>>& positions, const std::vector<double>& times,
               Precision precision, const Provenance& provenance);

  /// A steady solve's /time counts iterations instead.
  void count_seconds() const { time_.describe("s", {"time"}); }
  /// Adds /names.
  void name_receivers(const std::vector<std::string>& names) const {
    file_.write_texts("/names", names);
  }
  /// Adds /shot and /source_positions, from the shot of each receiver and the source of each shot.
  void name_shots(const std::vector<Index>& shots,
                  const std::vector<Triple<double>>& sources) const;
  /// The next sample, one value for each trace.
  void append(double time, std::span<const double> values);
  /// Calls `take` with some of the samples so far, a few [sample][trace] at a time.
  void replay(Range samples, const std::function<void(std::span<const double>)>& take) const;

  // For the rest, all samples must have been appended.
  Index traces() const { return receivers_ * std::ssize(datasets_); }
  Index samples() const { return written_ + std::ssize(times_); }
  /// [trace][sample]
  std::vector<double> read_traces(Range wanted);
  template <class Real>
  void replace_traces(Range wanted, std::span<const Real> values) {
    flush();
    write(wanted, {0, samples()}, values);
  }
  template <class Number>
  void set(const std::string& attribute, Number value) const {
    file_.set(attribute, value);
  }
  void commit();

 private:
  ReceiverFile(const std::filesystem::path& path, const std::vector<Traces>& datasets,
               const std::vector<Triple<double>>& positions, Index samples, Index block_samples,
               Precision precision, const Provenance& provenance);

  /// Calls `visit(dataset, slab, offset)` for each dataset's part of a table [trace][sample].
  template <class Visit>
  void for_each_slab(Range wanted, Range samples, const Visit& visit) const;
  std::vector<double> read(Range wanted, Range samples) const;
  template <class Real>
  void write(Range wanted, Range samples, std::span<const Real> values) const;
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
