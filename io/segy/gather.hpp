#pragma once

#include <filesystem>
#include <vector>

#include "io/hdf5.hpp"

namespace spillway {

/// One shot or a survey. Positions are in metres, with z as depth.
struct GatherGeometry {
  std::vector<Triple<double>> sources;  ///< Of each shot.
  std::vector<Triple<double>> receivers;
  Index samples = 0;
  double interval = 0;         ///< Seconds
  std::string field{};         ///< Its name, if the equation has several.
  std::vector<Index> shots{};  ///< Of each receiver, rising. Only a survey has them.

  Index shot_of(Index trace) const { return shots.empty() ? 0 : shots[trace]; }
  const Triple<double>& source_of(Index trace) const { return sources[shot_of(trace)]; }
};

/// Revision 1 keeps these two in signed 16-bit fields.
inline constexpr Index max_segy_samples = 32'767;
inline constexpr Index max_segy_microseconds = 32'767;

/// Throws InputError, with the cause and a cure, unless SEG-Y's headers can describe the gather.
void check_segy_can_hold(const GatherGeometry& geometry);

double segy_bytes(const GatherGeometry& geometry);

/// Writes `traces`, [receiver, sample], a few at a time, as SEG-Y revision 1 with big-endian IEEE
/// floats. The file is whole or absent. Throws RunError if it cannot be written.
void write_segy_gather(const std::filesystem::path& path, const GatherGeometry& geometry,
                       const hdf5::Dataset& traces);

/// Whether `write_segy_gather` wrote this file.
bool is_own_gather(const std::filesystem::path& path);

}  // namespace spillway
