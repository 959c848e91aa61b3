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
  std::vector<double> coordinates;  ///< Empty if it has none.

  std::optional<int> axis() const {
    const std::map<std::string, int> axes{{"x", 0}, {"y", 1}, {"z", 2}, {"depth", 2}};
    return axes.contains(name) ? std::optional(axes.at(name)) : std::nullopt;
  }
};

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
  Dimension found{lower_case(std::filesystem::path(path.data()).filename().string()),
                  scale.text("units").value_or("")};
  const hsize_t count = dataset.extents()[position];
  if (scale.holds_numbers() && scale.extents() == std::vector{count} && count <= most_coordinates &&
      !scale.text("NAME").value_or("").starts_with("This is a netCDF dimension but not")) {
    found.coordinates.resize(count);
    scale.read({{0}, {count}}, found.coordinates);
  }
  return found;
}

void sort_named_axes(Triple<Dimension>& dimensions, ArrayAxes& box, FileHeader& header) {
  std::vector<int> order;
  for (int axis = 0; axis < 3 && box.position[axis]; ++axis) {
    if (!dimensions[axis].axis()) {
      return;
    }
    order.push_back(axis);
  }
  std::ranges::stable_sort(order, {}, [&](int axis) { return dimensions[axis].axis(); });
  const Triple<Dimension> stored = dimensions;
  const ArrayAxes stored_box = box;
  for (int axis = 0; axis < std::ssize(order); ++axis) {
    dimensions[axis] = stored[order[axis]];
    box.shape[axis] = stored_box.shape[order[axis]];
    box.position[axis] = stored_box.position[order[axis]];
    header.rearranges = header.rearranges || order[axis] != axis;
  }
}

void describe_coordinates(const Dimension& dimension, int axis, FileHeader& header) {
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
  } else if (unit || std::abs(step) != 1) {  // Or else they merely count.
    header.geometry.spacing[axis] = std::abs(step) * unit.value_or(1);
    header.geometry.first_sample[axis] = std::min(places.front(), places.back()) * unit.value_or(1);
    header.geometry.unit_is_assumed = header.geometry.unit_is_assumed || !unit;
  }
}

void describe_own_output(const hdf5::File& file, StatedGeometry& geometry) {
  const std::vector<double> spacing = file.numbers("spacing").value_or(std::vector<double>());
  const std::vector<double> origin = file.numbers("origin").value_or(std::vector<double>());
  if (!file.has("spillway_version") || spacing.size() != 3 || origin.size() != 3) {
    return;
  }
  const double centre = file.text("centring") == "node" ? 0 : 0.5;
  geometry.is_own_output = true;
  for (int axis = 0; axis < 3; ++axis) {
    geometry.spacing[axis] = spacing[axis];
    geometry.first_sample[axis] = origin[axis] + centre * spacing[axis];
  }
}

void describe_values(const hdf5::Dataset& dataset, FileHeader& header) {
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

void describe_dataset(const hdf5::File& file, const hdf5::Dataset& dataset, bool in_stored_order,
                      DatasetAxes& axes, FileHeader& header) {
  describe_values(dataset, header);
  describe_own_output(file, header.geometry);
  if (const auto microns = dataset.numbers("element_size_um"); microns && microns->size() <= 3) {
    for (std::size_t axis = 0; axis < microns->size(); ++axis) {
      header.geometry.spacing[axis] = 1e-6 * (*microns)[microns->size() - 1 - axis];
    }
  }
  if (in_stored_order) {
    return;
  }
  Triple<Dimension> dimensions;
  for (int axis = 0; axis < 3 && axes.box.position[axis]; ++axis) {
    dimensions[axis] = dimension_of(file, dataset, static_cast<unsigned>(*axes.box.position[axis]));
  }
  sort_named_axes(dimensions, axes.box, header);
  for (int axis = 0; axis < 3; ++axis) {
    if (const std::vector<double>& places = dimensions[axis].coordinates; places.size() > 1) {
      describe_coordinates(dimensions[axis], axis, header);
      axes.reversed[axis] = places.back() < places.front();
      header.rearranges = header.rearranges || axes.reversed[axis];
    }
  }
}

}  // namespace spillway::volume
