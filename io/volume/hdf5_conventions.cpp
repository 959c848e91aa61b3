#include "io/volume/hdf5_conventions.hpp"

#include <cmath>
#include <map>

#include <fmt/format.h>
#include <hdf5_hl.h>

#include "core/text.hpp"
#include "core/units.hpp"

namespace spillway::volume {
namespace {

/// A NetCDF dimension, which is an HDF5 dimension scale.
struct Dimension {
  std::string name;
  std::string unit;
  std::optional<int> axis;
  bool is_height = false;  ///< This and the next are both false where it does not say.
  bool is_depth = false;
  std::vector<double> coordinates;  ///< Empty if it has none.
};

/// By its name, or by the attributes of the CF conventions.
Dimension identified(std::string name, const hdf5::Dataset& scale) {
  const std::map<std::string, int> axes{
      {"x", 0},        {"nx", 0},     {"ny", 1},        {"nz", 2},
      {"easting", 0},  {"lon", 0},    {"longitude", 0}, {"y", 1},
      {"northing", 1}, {"lat", 1},    {"latitude", 1},  {"z", 2},
      {"depth", 2},    {"height", 2}, {"elevation", 2}, {"altitude", 2}};
  Dimension found{std::move(name), scale.text("units").value_or("")};
  for (const std::string& label : {found.name, lower_case(scale.text("axis").value_or(""))}) {
    found.axis = axes.contains(label) ? axes.at(label) : found.axis;
  }
  const std::string positive = lower_case(scale.text("positive").value_or(""));
  found.is_depth = positive == "down" || (positive.empty() && found.name == "depth");
  found.is_height = positive == "up" ||
                    (!found.is_depth && (found.name == "height" || found.name == "elevation" ||
                                         found.name == "altitude"));
  return found;
}

Dimension dimension_of(const hdf5::File& file, const hdf5::Dataset& dataset, unsigned position) {
  constexpr hsize_t most_coordinates = hsize_t{1} << 24;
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
      identified(lower_case(std::filesystem::path(path.data()).filename().string()), scale);
  const hsize_t count = dataset.extents()[position];
  if (scale.holds_numbers() && scale.extents() == std::vector{count} && count <= most_coordinates &&
      !scale.text("NAME").value_or("").starts_with("This is a netCDF dimension but not")) {
    found.coordinates.resize(count);
    scale.read({{0}, {count}}, found.coordinates);
  }
  return found;
}

/// Those that are not known take the axes that are left, in their order.
void sort_named_axes(Triple<Dimension>& dimensions, ArrayAxes& box, FileHeader& header) {
  Triple<std::optional<int>> stored_as;
  for (int stored = 0; stored < 3; ++stored) {
    if (const std::optional<int> axis = dimensions[stored].axis) {
      if (stored_as[*axis]) {
        return;
      }
      stored_as[*axis] = stored;
    }
  }
  for (int stored = 0; stored < 3; ++stored) {
    if (!dimensions[stored].axis) {
      *std::ranges::find(stored_as, std::optional<int>()) = stored;
    }
  }
  const Triple<Dimension> before = dimensions;
  const ArrayAxes box_before = box;
  for (int axis = 0; axis < 3; ++axis) {
    dimensions[axis] = before[*stored_as[axis]];
    box.shape[axis] = box_before.shape[*stored_as[axis]];
    box.position[axis] = box_before.position[*stored_as[axis]];
  }
  header.rearranges = box.position != box_before.position;
}

/// Turns heights into depths. Returns whether the coordinates can then say where the file starts.
bool point_downwards(Dimension& vertical, FileHeader& header) {
  std::vector<double>& places = vertical.coordinates;
  const bool is_unclear = !vertical.is_height && !vertical.is_depth && places.size() > 1 &&
                          places.back() < places.front();
  if (vertical.is_height || is_unclear) {
    std::ranges::transform(places, places.begin(), [](double height) { return 0 - height; });
  }
  if (is_unclear) {
    header.warnings.push_back(fmt::format(
        "has a coordinate {} that falls, so it is taken as height, with the first row on top; give "
        "it the attribute positive = \"up\" or \"down\"",
        vertical.name));
  }
  return !is_unclear;
}

/// Coordinates with no unit that all rise by 1 merely count.
bool merely_count(const Triple<Dimension>& dimensions) {
  return std::ranges::all_of(dimensions, [](const Dimension& one) {
    return one.coordinates.size() < 2 ||
           (one.unit.empty() && std::abs(one.coordinates[1] - one.coordinates[0]) == 1);
  });
}

void describe_coordinates(const Dimension& dimension, int axis, bool counts, FileHeader& header) {
  const std::vector<double>& places = dimension.coordinates;
  const double step = (places.back() - places.front()) / static_cast<double>(places.size() - 1);
  for (std::size_t i = 0; i < places.size(); ++i) {
    // Coordinates are often float32, which rounds those of a map to half a metre.
    if (std::abs(places[i] - places.front() - static_cast<double>(i) * step) >
        0.02 * std::abs(step) + 2e-7 * std::abs(places[i])) {
      header.geometry.unevenness = fmt::format("its coordinate {} is uneven", dimension.name);
      return;
    }
  }
  const std::optional<double> unit = metres_in(dimension.unit);
  if (!unit && !dimension.unit.empty()) {
    header.warnings.push_back(
        fmt::format("has its coordinate {} in \"{}\", which is no length, so "
                    "it is not used",
                    dimension.name, dimension.unit));
  } else if (!counts) {
    header.geometry.spacing[axis] = std::abs(step) * unit.value_or(1);
    header.geometry.first_sample[axis] = std::min(places.front(), places.back()) * unit.value_or(1);
    header.geometry.unit_is_assumed = header.geometry.unit_is_assumed || !unit;
  }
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

void describe_values(const hdf5::Dataset& dataset, FileHeader& header) {
  if (lower_case(dataset.text("_Unsigned").value_or("")) == "true") {
    header.wrap = std::ldexp(1, 8 * static_cast<int>(dataset.value_bytes()));
  } else if (const std::optional<double> gap = default_gap(dataset)) {
    header.gaps.push_back(*gap);
  }
  header.scale = dataset.number("scale_factor").value_or(1);
  header.offset = dataset.number("add_offset").value_or(0);
  header.unit = dataset.text("units").value_or("");
  for (const char* name : {"_FillValue", "missing_value"}) {
    // NaN is refused anyway, and a 0 that fills the rest of an array is a value like any other.
    for (const double gap : dataset.numbers(name).value_or(std::vector<double>())) {
      if (gap != 0 && !std::isnan(gap)) {
        header.gaps.push_back(gap);
      }
    }
  }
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
  describe_values(dataset, header);
  describe_own_output(file, dataset, header.geometry);
  if (const auto microns = dataset.numbers("element_size_um"); microns && microns->size() <= 3) {
    for (std::size_t axis = 0; axis < microns->size(); ++axis) {
      header.geometry.spacing[axis] = 1e-6 * (*microns)[microns->size() - 1 - axis];
    }
  }
  if (request.in_stored_order) {
    return;
  }
  Triple<Dimension> dimensions;
  for (int axis = 0; axis < 3 && axes.box.position[axis]; ++axis) {
    dimensions[axis] = dimension_of(file, dataset, static_cast<unsigned>(*axes.box.position[axis]));
  }
  sort_named_axes(dimensions, axes.box, header);
  const bool has_top = !request.z_is_depth || point_downwards(dimensions[2], header);
  for (int axis = 0; axis < 3; ++axis) {
    if (const std::vector<double>& places = dimensions[axis].coordinates; places.size() > 1) {
      describe_coordinates(dimensions[axis], axis, merely_count(dimensions), header);
      axes.reversed[axis] = places.back() < places.front();
      header.rearranges = header.rearranges || axes.reversed[axis];
    }
    if (axes.reversed[axis]) {
      header.notes.push_back(fmt::format("is reversed along {}, as its coordinate {} asks",
                                         axis_names[axis], dimensions[axis].name));
    }
  }
  if (!has_top) {
    header.geometry.first_sample[2].reset();
  }
}

}  // namespace spillway::volume
