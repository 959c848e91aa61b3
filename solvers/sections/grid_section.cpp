#include "solvers/sections/grid_section.hpp"

#include <cmath>

#include <fmt/format.h>

#include "core/layout.hpp"
#include "core/text.hpp"
#include "solvers/sections/keys.hpp"
#include "solvers/sections/placement.hpp"

namespace spillway {
namespace {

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

Range read_crop(const DeckValue& key, Index cells) {
  const std::vector<DeckValue> ends = key.list(2, "[start, stop] in cells");
  const Index start = ends[0].integer(0, cells - 1);
  return {start, ends[1].integer(start + 1, cells)};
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
        "{} cells need {} of memory or more, and pass the limit of 2^31 cells in a plane or "
        "2^50 in all; make the grid smaller, or lay its longest side along z or y",
        format_shape(shape),
        format_bytes(4 * static_cast<double>(shape[0] * shape[1]) *
                     static_cast<double>(shape[2]))));
  }
}

Grid read_grid(const DeckValue& section, const GridFile& open_file, const Grid& usual,
               bool needs_spacing) {
  section.allow_only(schema::grid());
  const DeckValue shape = section["shape"];
  const std::optional<FileOutline> file = shape && section["spacing"] ? std::nullopt : open_file();
  Grid grid = usual;
  if (section.resumes()) {
    grid.swapped = section[swapped_key].choose(0, 0) != 0;
  }
  if (shape || !file) {
    grid.shape = read_counts(shape);
    check_size_limits(shape, grid.shape);
  }
  const std::optional<Triple<double>> files_spacing =
      file && !section["spacing"] ? spacing_from_file(*file, section) : std::nullopt;
  if (files_spacing) {
    grid.spacing = *files_spacing;
  } else if (section["spacing"] || needs_spacing) {
    grid.spacing = read_spacing(section["spacing"]);
  }
  if (const DeckValue origin = section["origin"]) {
    grid.origin = origin.triple(std::mem_fn(&DeckValue::number));
  }
  if (!shape && file) {
    grid.shape = file->shape;
    if (!file->is_image) {
      follow_file(*file, section, grid);
    }
    check_size_limits(shape, grid.shape);
    shape.resolve(grid.shape);
  }
  if (const DeckValue precision = section["precision"]) {
    grid.precision = static_cast<Precision>(precision.choice(schema::grid()["precision"]));
  }
  return grid;
}

}  // namespace spillway
