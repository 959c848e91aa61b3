#include "io/volume/open_volume.hpp"

#include "core/text.hpp"
#include "io/volume/formats.hpp"
#include "io/volume/input_file.hpp"
#include "io/volume/refusal.hpp"

namespace spillway {
namespace {

using Words = std::vector<std::string_view>;

struct FileFormat {
  std::string_view name;
  Words endings;
  Words keys;
  OpenedFile (*open)(const VolumeFile& request);
  bool may_name_raw = false;  ///< People give these endings to raw files too.
};

const FileFormat tiff_format{
    "a TIFF file", {".tif", ".tiff", ".btf", ".tf8"}, {}, volume::open_tiff};
const FileFormat png_format{"a PNG file", {".png"}, {}, volume::open_png, true};
const FileFormat slices_format{"a folder of slices", {}, {}, volume::open_slices};
const FileFormat lent_format{"an array", {}, {}, volume::open_lent};
const FileFormat raw_format{
    "a raw file", {}, {"type", "shape", "order", "endian", "offset"}, volume::open_raw};
const std::vector<FileFormat> named_formats{
    tiff_format,
    png_format,
    {"an HDF5 file", {".h5", ".hdf5", ".hdf", ".he5", ".nxs"}, {"dataset"}, volume::open_hdf5},
    {"an HDF5 file", {".nc", ".nc4", ".mat"}, {"dataset"}, volume::open_hdf5, true},
    {"a NumPy file", {".npy"}, {}, volume::open_npy},
    {"a NumPy archive", {".npz"}, {"dataset"}, volume::open_npz},
    {"a NIfTI file", {".nii", ".nii.gz", ".hdr"}, {}, volume::open_nifti, true},
    {"a NRRD file", {".nrrd", ".nhdr"}, {}, volume::open_nrrd, true},
    {"a MetaImage file", {".mha", ".mhd"}, {}, volume::open_meta_image, true},
    {"a SEG-Y file",
     {".sgy", ".segy"},
     {"type", "endian", "inline_byte", "crossline_byte", "x_byte", "y_byte"},
     volume::open_segy}};

bool is_named_as(const std::filesystem::path& path, const FileFormat& format) {
  const std::string name = lower_case(path.filename().string());
  return std::ranges::any_of(format.endings, [&](auto ending) { return name.ends_with(ending); });
}

const FileFormat& format_of(const VolumeFile& request) {
  if (request.lent) {
    return lent_format;
  }
  const std::filesystem::path& path = request.file;
  std::error_code reported_below;
  if (std::filesystem::is_directory(path, reported_below) ||
      (!std::filesystem::exists(path, reported_below) &&
       path.filename().string().find_first_of("*?[") != std::string::npos)) {
    return slices_format;
  }
  // The libraries explain a missing or empty file badly.
  const volume::InputFile readable(path);
  for (const FileFormat& format : named_formats) {
    if (is_named_as(path, format) && !(format.may_name_raw && request.shape)) {
      return format;
    }
  }
  if (!request.type && !request.shape) {
    volume::refuse(path,
                   "has no known extension; give HDF5 (.h5, .nc, .mat), TIFF or PNG (a file, or a "
                   "folder of slices), SEG-Y (.sgy), NumPy (.npy, .npz), NIfTI (.nii), NRRD or "
                   "MetaImage (.mhd), or describe a raw file with 'type' and 'shape', as in type = "
                   "\"uint8\", shape = [nx, ny, nz]");
  }
  return raw_format;
}

void allow_only_keys(const VolumeFile& request, const FileFormat& format) {
  const std::initializer_list<std::pair<std::string_view, bool>> keys{
      {"dataset", request.dataset.has_value()},
      {"type", request.type.has_value()},
      {"shape", request.shape.has_value()},
      {"order", request.order.has_value()},
      {"endian", request.endian.has_value()},
      {"offset", request.offset.has_value()},
      {"inline_byte", request.inline_byte.has_value()},
      {"crossline_byte", request.crossline_byte.has_value()},
      {"x_byte", request.x_byte.has_value()},
      {"y_byte", request.y_byte.has_value()},
  };
  for (const auto& [key, given] : keys) {
    if (given && std::ranges::count(format.keys, key) == 0) {
      volume::refuse(request.file, "'{}' does not apply to {}; remove that key", key, format.name);
    }
  }
}

/// Headers hold zeros and worse where they have nothing to say.
void drop_nonsense(FileHeader& header) {
  StatedGeometry& geometry = header.geometry;
  for (int axis = 0; axis < 3; ++axis) {
    for (StatedLengths* lengths : {&geometry.spacing, &geometry.possible_spacing}) {
      if (const double length = (*lengths)[axis].value_or(0); !(length > 1e-30 && length < 1e30)) {
        (*lengths)[axis].reset();
      }
    }
    if (!(std::abs(geometry.first_sample[axis].value_or(0)) < 1e30)) {
      geometry.first_sample[axis].reset();
    }
  }
}

}  // namespace

bool volume::has_tiff_extension(const std::filesystem::path& path) {
  return is_named_as(path, tiff_format);
}

bool volume::has_png_extension(const std::filesystem::path& path) {
  return is_named_as(path, png_format);
}

OpenedFile open_volume(const VolumeFile& request) {
  const FileFormat& format = format_of(request);
  allow_only_keys(request, format);
  OpenedFile opened = format.open(request);
  drop_nonsense(opened.header);
  if (opened.header.files.empty() && !request.lent) {
    opened.header.files = {request.file};
  }
  return opened;
}

}  // namespace spillway
