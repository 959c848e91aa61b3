#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/grid.hpp"
#include "io/volume/volume.hpp"

namespace spillway {

struct LentArray;

/// A file of voxels as a deck describes it. Members are named after the deck's keys.
struct VolumeFile {
  std::filesystem::path file;
  std::optional<std::string> dataset;  ///< HDF5 and .npz
  std::optional<std::string> type;     ///< Raw and SEG-Y: "uint8", "float32", ...
  std::optional<Triple<Index>> shape;  ///< Raw: x, y, z
  std::optional<std::string> order;    ///< Raw: axes, slowest first
  std::optional<std::string> endian;   ///< Raw and SEG-Y: "little" or "big"
  std::optional<Index> offset;         ///< Raw: bytes of header to skip
  /// SEG-Y: where trace headers keep these, counted from 1.
  std::optional<Index> inline_byte;
  std::optional<Index> crossline_byte;
  std::optional<Index> x_byte;
  std::optional<Index> y_byte;
  /// Takes the samples in the order of the file, even where its header would rearrange them.
  bool in_stored_order = false;
  bool has_run = false;     ///< A checkpoint vouches for it, so a mere doubt does not refuse it.
  bool z_is_depth = false;  ///< Then a coordinate of height runs against z.
  std::shared_ptr<const LentArray> lent;  ///< With this, `file` is only its name.
};

/// Along x, y and z, in metres, where the file says.
using StatedLengths = Triple<std::optional<double>>;

/// Where a file says that its samples lie.
struct StatedGeometry {
  StatedLengths spacing;
  StatedLengths first_sample;
  /// A spacing that may be a mere default. It is not used, but it is worth a warning.
  StatedLengths possible_spacing;
  bool unit_is_assumed = false;
  bool is_own_output = false;
  std::optional<ScanBox> scan;  ///< That the run which wrote it took its medium from.
  bool is_on_map = false;       ///< Its coordinates are a survey's, which decks seldom use.
  bool is_turned = false;       ///< Its axes run otherwise than the map's.
  std::string unevenness;  ///< Why it has no one spacing, if its samples are known to be uneven.
  std::string oblong;      ///< What shows that its voxels are no cubes, if it gives no usable size.
};

/// Another way to read a file whose header may be wrong, or which has none.
struct OtherReading {
  VolumeFile request;
  std::string key;  ///< As the user would type it.
};

/// What a file says of itself.
struct FileHeader {
  /// A value is `scale` times its sample, plus `offset`.
  double scale = 1;
  double offset = 0;
  double wrap = 0;           ///< Added to a negative sample first, where unsigned ones are meant.
  std::vector<double> gaps;  ///< Samples that stand for no value.
  std::string unit;          ///< Of the values.
  StatedGeometry geometry;
  bool rearranges = false;  ///< Whether `in_stored_order` would give another volume.
  bool keeps_y = false;     ///< It names an axis y, which is then never taken for depth.
  bool is_in_set = false;   ///< It names other files as the rest of its volume.
  std::optional<OtherReading> other_reading;
  std::vector<std::filesystem::path> files;  ///< All that are read.
  std::vector<std::string> warnings;         ///< Each follows the file's name, as do the next.
  std::vector<std::string> notes;
};

struct OpenedFile {
  std::unique_ptr<Volume> samples;
  FileHeader header;
};

/// Opens a file, a folder of slices or a pattern of them, reading little but headers.
/// Throws InputError, with the file's name and a cure.
OpenedFile open_volume(const VolumeFile& request);

}  // namespace spillway
