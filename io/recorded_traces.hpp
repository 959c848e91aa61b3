#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/range.hpp"

namespace spillway {

inline constexpr Index max_recorded_samples = 100'000'000;

/// Traces of one length, at even times.
struct RecordedTraces {
  Index count;
  Index length;
  double start;  ///< Seconds, as is the interval.
  double interval;
  std::vector<double> samples;            ///< [trace][sample]
  std::vector<Triple<double>> positions;  ///< Empty if the file does not say.
};

/// Reads a SEG-Y file, or one like receivers.h5, in which a `dataset` may stand in for /traces.
/// Throws InputError, with a cure.
RecordedTraces read_recorded_traces(const std::filesystem::path& path,
                                    const std::optional<std::string>& dataset);

}  // namespace spillway
