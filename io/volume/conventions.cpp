#include "io/volume/conventions.hpp"

#include <cmath>
#include <map>

#include <fmt/format.h>

#include "core/text.hpp"
#include "core/units.hpp"

namespace spillway::volume {
namespace {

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

}  // namespace

Dimension identify_dimension(const std::string& name, const Attributes& attributes) {
  const std::map<std::string, int> axes{
      {"x", 0},        {"nx", 0},     {"ny", 1},        {"nz", 2},
      {"easting", 0},  {"lon", 0},    {"longitude", 0}, {"y", 1},
      {"northing", 1}, {"lat", 1},    {"latitude", 1},  {"z", 2},
      {"depth", 2},    {"height", 2}, {"elevation", 2}, {"altitude", 2}};
  Dimension found{lower_case(name), attributes.text("units").value_or("")};
  for (const std::string& label : {found.name, lower_case(attributes.text("axis").value_or(""))}) {
    found.axis = axes.contains(label) ? axes.at(label) : found.axis;
  }
  const std::string positive = lower_case(attributes.text("positive").value_or(""));
  found.is_depth = positive == "down" || (positive.empty() && found.name == "depth");
  found.is_height = positive == "up" ||
                    (!found.is_depth && (found.name == "height" || found.name == "elevation" ||
                                         found.name == "altitude"));
  return found;
}

void describe_dimensions(const std::function<Dimension(std::size_t position)>& dimension_at,
                         bool z_is_depth, DatasetAxes& axes, FileHeader& header) {
  Triple<Dimension> dimensions;
  for (int axis = 0; axis < 3 && axes.box.position[axis]; ++axis) {
    dimensions[axis] = dimension_at(*axes.box.position[axis]);
  }
  sort_named_axes(dimensions, axes.box, header);
  const bool has_top = !z_is_depth || point_downwards(dimensions[2], header);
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

void describe_values(const Attributes& attributes, Index sample_bytes, FileHeader& header) {
  const auto numbers = [&](const char* name) {
    return attributes.numbers(name).value_or(std::vector<double>());
  };
  const auto number_or = [&](const char* name, double usual) {
    return numbers(name).size() == 1 ? numbers(name).front() : usual;
  };
  if (lower_case(attributes.text("_Unsigned").value_or("")) == "true") {
    header.wrap = std::ldexp(1, 8 * static_cast<int>(sample_bytes));
  }
  header.scale = number_or("scale_factor", 1);
  header.offset = number_or("add_offset", 0);
  header.unit = attributes.text("units").value_or("");
  for (const char* name : {"_FillValue", "missing_value"}) {
    // NaN is refused anyway, and a 0 that fills the rest of an array is a value like any other.
    for (const double gap : numbers(name)) {
      if (gap != 0 && !std::isnan(gap)) {
        header.gaps.push_back(gap);
      }
    }
  }
}

}  // namespace spillway::volume
