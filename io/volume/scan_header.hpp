#pragma once

#include "io/volume/open_volume.hpp"
#include "io/volume/strided_volume.hpp"

/// What NIfTI, NRRD and MetaImage have in common.
namespace spillway::volume {

/// One of a file's axes. Lengths are in the file's unit.
struct ScanAxis {
  std::uint64_t samples;
  double spacing = 0;
  Triple<double> direction{};  ///< In the scanner's space; 0 if the file does not say.
};

struct ScanHeader {
  SampleType type;
  std::vector<ScanAxis> axes;  ///< The fastest first.
  Triple<double> first_sample{};
  std::optional<double> unit;  ///< In metres.
  std::filesystem::path data_file;
  bool compressed = false;
  Index offset = 0;           ///< Of the data in their file; -1 if they end it.
  Index unpacked_offset = 0;  ///< Of the samples in compressed data.
};

/// The file's first three axes are x, y and z, whichever way they lay in the scanner.
OpenedFile open_scan(const std::filesystem::path& path, const ScanHeader& scan);

}  // namespace spillway::volume
