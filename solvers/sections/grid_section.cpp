#include "solvers/sections/grid_section.hpp"

#include <cmath>

#include <fmt/format.h>

#include "core/layout.hpp"
#include "core/text.hpp"

namespace spillway {
namespace {

Triple<Index> read_shape(const DeckValue& key, const ShapeFromFiles& shape_from_files) {
  const std::optional<Triple<Index>> from_files = key ? std::nullopt : shape_from_files();
  const Triple<Index> shape = from_files ? *from_files : read_counts(key);
  check_size_limits(key, shape);
  if (from_files) {
    key.resolve(shape);
  }
  return shape;
}

double read_length(const DeckValue& key) {
  constexpr double extreme = 1e50;  // Squares and cubes stay far from overflow.
  const double length = key.positive();
  if (length > extreme || length < 1 / extreme) {
    key.refuse("give a length in metres, from 1e-50 to 1e50");
  }
  return length;
}

}  // namespace

Triple<Index> read_counts(const DeckValue& key) {
  return key.triple([](const DeckValue& count) { return count.integer(1, max_axis_cells); });
}

Triple<double> read_spacing(const DeckValue& key) {
  if (key.is_list()) {
    return key.triple(read_length);
  }
  const double length = read_length(key);
  return {length, length, length};
}

void check_size_limits(const DeckValue& key, const Triple<Index>& shape) {
  if (!within_size_limits(shape) || layout_of(shape).plane_stride() > max_plane_cells) {
    key.refuse(fmt::format(
        "{} cells need {} of memory or more, and pass the limit of 2^31 cells in an x-y plane or "
        "2^50 in all; make the grid smaller, or lay its longest side along z",
        format_shape(shape),
        format_bytes(4 * static_cast<double>(shape[0] * shape[1]) *
                     static_cast<double>(shape[2]))));
  }
}

Grid read_grid(const DeckValue& section, const ShapeFromFiles& shape_from_files,
               const std::optional<Grid>& defaults) {
  section.allow_only({"shape", "spacing", "origin", "precision"});
  Grid grid = defaults.value_or(Grid{});
  grid.shape = read_shape(section["shape"], shape_from_files);
  if (section["spacing"] || !defaults) {
    grid.spacing = read_spacing(section["spacing"]);
  }
  if (const DeckValue origin = section["origin"]) {
    grid.origin = origin.triple(std::mem_fn(&DeckValue::number));
  }
  if (const DeckValue precision = section["precision"]) {
    grid.precision = static_cast<Precision>(precision.choice({"float32", "float64"}));
  }
  return grid;
}

}  // namespace spillway
