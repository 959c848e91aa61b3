#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/range.hpp"

namespace spillway {

inline constexpr Index max_traces_in_file = 50'000'000;
inline constexpr Index max_recorded_samples = 100'000'000;

/// A file's traces, which have one length and even times.
struct TraceFile {
  /// Those that one shot recorded, by their places in the file.
  struct Shot {
    std::optional<Triple<double>> source;
    std::vector<Index> traces;
  };

  std::filesystem::path path;
  Index count = 0;
  Index length = 0;
  double start = 0;  ///< Seconds, as are the next two.
  double interval = 0;
  double second_time = 0;  ///< As the file has it, where the interval is worked out.
  // Each of these lists has an entry for every trace, or is empty if the file does not say.
  std::vector<Triple<double>> positions;
  std::vector<Triple<double>> sources;
  std::vector<double> shot_numbers;
  std::vector<bool> is_marked_unused;  ///< As dead or auxiliary.
  Triple<double> resolution{};         ///< The metres to which positions are rounded.
  std::optional<double> layer_speed;   ///< That of the run which wrote it.
  /// Sets some traces, as [trace][sample].
  std::function<void(Range traces, std::span<double> samples)> decode;

  bool is_used(Index trace) const { return is_marked_unused.empty() || !is_marked_unused[trace]; }
  /// Returns some traces, as [trace][sample]. Throws InputError unless they are finite.
  std::vector<double> read(std::span<const Index> traces) const;
  /// In the order of their first traces, and without any that are marked as unused.
  std::vector<Shot> shots() const;
};

/// Opens a SEG-Y file, or one like receivers.h5, in which a `dataset` may stand in for /traces.
/// Throws InputError, with a cure.
TraceFile open_traces(const std::filesystem::path& path, const std::optional<std::string>& dataset);

/// The same, with whichever traces it has.
TraceFile open_any_traces(const std::filesystem::path& path);

/// A whole file in memory.
struct RecordedTraces : TraceFile {
  std::vector<double> samples;  ///< [trace][sample]
};

RecordedTraces read_recorded_traces(const std::filesystem::path& path,
                                    const std::optional<std::string>& dataset);

}  // namespace spillway
