#include "io/volume/hdf5_conventions.hpp"

#include <hdf5_hl.h>

#include "io/volume/conventions.hpp"

namespace spillway::volume {
namespace {

Attributes attributes_of(const hdf5::Dataset& dataset) {
  return {std::bind_front(&hdf5::Dataset::text, &dataset),
          std::bind_front(&hdf5::Dataset::numbers, &dataset)};
}

/// A NetCDF dimension is an HDF5 dimension scale.
Dimension dimension_of(const hdf5::File& file, const hdf5::Dataset& dataset, unsigned position) {
  const std::string action = "read the coordinates of " + dataset.label();
  if (hdf5::check(H5DSget_num_scales(dataset.id(), position), action) == 0) {
    return {};
  }
  std::array<char, 1024> path{};
  const H5DS_iterate_t take_name = [](hid_t, unsigned, hid_t scale, void* text) {
    auto& into = *static_cast<decltype(path)*>(text);
    return H5Iget_name(scale, into.data(), into.size()) > 0 ? herr_t{1} : herr_t{-1};
  };
  hdf5::check(H5DSiterate_scales(dataset.id(), position, nullptr, take_name, &path), action);
  const hdf5::Dataset scale = file.open_dataset(path.data());
  Dimension found =
      identify_dimension(std::filesystem::path(path.data()).filename(), attributes_of(scale));
  const hsize_t count = dataset.extents()[position];
  if (scale.holds_numbers() && scale.extents() == std::vector{count} && count <= most_coordinates &&
      !scale.text("NAME").value_or("").starts_with("This is a netCDF dimension but not")) {
    found.coordinates.resize(count);
    scale.read({{0}, {count}}, found.coordinates);
  }
  return found;
}

void describe_own_output(const hdf5::File& file, const hdf5::Dataset& dataset,
                         StatedGeometry& geometry) {
  const auto lengths = [&](const char* name) {  // Each statistic has a place of its own.
    return (dataset.has(name) ? dataset.numbers(name) : file.numbers(name))
        .value_or(std::vector<double>());
  };
  const std::vector<double> spacing = lengths("spacing");
  const std::vector<double> origin = lengths("origin");
  if (!file.has("spillway_version") || spacing.size() != 3 || origin.size() != 3) {
    return;
  }
  const double centre = file.text("centring") == "node" ? 0 : 0.5;
  geometry.is_own_output = true;
  if (const std::vector<double> corner = lengths("scan_corner"), size = lengths("scan_size");
      corner.size() == 3 && size.size() == 3) {
    geometry.scan = {{corner[0], corner[1], corner[2]}, {size[0], size[1], size[2]}};
  }
  for (int axis = 0; axis < 3; ++axis) {
    geometry.spacing[axis] = spacing[axis];
    geometry.first_sample[axis] = origin[axis] + centre * spacing[axis];
  }
}

/// NetCDF fills what was never written, or masked, with these, and then sets no attribute.
std::optional<double> default_gap(const hdf5::Dataset& dataset) {
  constexpr std::array defaults{-32767.0, 65535.0, -2147483647.0, 4294967295.0,
                                9.969209968386869e36};
  const std::string action = "read the fill value of " + dataset.label();
  const hdf5::Handle creation(H5Dget_create_plist(dataset.id()), action);
  H5D_fill_value_t kind = H5D_FILL_VALUE_UNDEFINED;
  hdf5::check(H5Pfill_value_defined(creation.id(), &kind), action);
  double fill = 0;
  if (kind == H5D_FILL_VALUE_USER_DEFINED && dataset.has("DIMENSION_LIST")) {
    hdf5::check(H5Pget_fill_value(creation.id(), H5T_NATIVE_DOUBLE, &fill), action);
  }
  return std::ranges::count(defaults, fill) > 0 ? std::optional(fill) : std::nullopt;
}

}  // namespace

bool is_auxiliary(const std::string& name, const hdf5::Dataset& dataset) {
  const std::optional<std::string> in_matlab = dataset.text("MATLAB_class");
  return name.starts_with("/#") || dataset.text("CLASS") == "DIMENSION_SCALE" ||
         in_matlab == "char" || dataset.has("MATLAB_empty") ||
         (in_matlab && dataset.extents() == std::vector<hsize_t>{1, 1});
}

void describe_dataset(const hdf5::File& file, const hdf5::Dataset& dataset,
                      const VolumeFile& request, DatasetAxes& axes, FileHeader& header) {
  describe_values(attributes_of(dataset), dataset.value_bytes(), header);
  if (const std::optional<double> gap = header.wrap == 0 ? default_gap(dataset) : std::nullopt) {
    header.gaps.push_back(*gap);
  }
  describe_own_output(file, dataset, header.geometry);
  if (const auto microns = dataset.numbers("element_size_um"); microns && microns->size() <= 3) {
    for (std::size_t axis = 0; axis < microns->size(); ++axis) {
      header.geometry.spacing[axis] = 1e-6 * (*microns)[microns->size() - 1 - axis];
    }
  }
  if (request.in_stored_order) {
    return;
  }
  describe_dimensions(
      [&](std::size_t position) {
        return dimension_of(file, dataset, static_cast<unsigned>(position));
      },
      request.z_is_depth, axes, header);
}

}  // namespace spillway::volume
