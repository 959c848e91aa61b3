#include "solvers/sections/placement.hpp"

#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "solvers/sections/grid_section.hpp"

namespace spillway {
namespace {

/// The model's low face, if the file says where that is.
std::optional<double> stated_origin(const StatedGeometry& geometry, const FilePlacement& placed,
                                    int axis) {
  if (!geometry.first_sample[axis] || !placed.has_spacing[axis]) {
    return std::nullopt;
  }
  return *geometry.first_sample[axis] - placed.model.centre_offset() * placed.model.spacing[axis];
}

bool has_extent_of(const Grid& model, const Grid& grid) {
  return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
    return std::abs(model.extent(axis) - grid.extent(axis)) <=
           std::max(model.spacing[axis], grid.spacing[axis]);
  });
}

/// Lays a file of the whole scan's size over that scan, and returns whether it did.
bool place_on_scan(const FileOutline& file, const Grid& scan, const Grid& grid,
                   FilePlacement& placed) {
  const bool has_spacing = placed.has_spacing != Triple<bool>{};
  const auto fits = [&](const Grid& other) {
    return placed.model.spacing == grid.spacing ? file.shape == other.shape
                                                : has_extent_of(placed.model, other);
  };
  const bool is_repeated = static_cast<bool>(file.table.section("image")["repeat"]);
  if (fits(scan) && (is_repeated || (fits(grid) && scan.origin != grid.origin))) {
    file.table.refuse(fmt::format(
        "{} has the whole scan's size, but {}; give it its 'origin': the scan's corner lies at "
        "[{:.9g}], and the grid's at [{:.9g}]",
        file.name(), is_repeated ? "is not repeated as the image is" : "the crop's too",
        fmt::join(scan.origin, ", "), fmt::join(grid.origin, ", ")));
  }
  if (fits(scan) && !fits(grid)) {
    file.table.note(
        fmt::format("{} has the whole scan's size, so it is cropped as the image is", file.name()));
    placed.model.origin = scan.origin;
    placed.has_origin.fill(true);
    return true;
  }
  if (has_spacing && scan.origin != grid.origin && !fits(grid)) {
    file.table.warn(fmt::format(
        "{} has neither the scan's size nor its crop's, and is not moved with the crop; the scan's "
        "corner lies at [{:.9g}], so give the file its 'origin' to suit",
        file.name(), fmt::join(scan.origin, ", ")));
  }
  return false;
}

/// Lays an output over the `voxels` of the deck's image as it lay over the same scan in its own
/// run, if it did. The two runs may count from other origins, and from nodes or from cells.
bool follow_scan(const FileOutline& file, const StatedGeometry& geometry, const Grid& voxels,
                 FilePlacement& placed) {
  const DeckValue image = file.table.section("image");
  const ScanBox own = ScanBox::of(voxels);
  const auto is_alike = [&](int axis) {
    return geometry.first_sample[axis] &&
           (!voxels.spans(axis) || std::abs(geometry.scan->size[axis] / own.size[axis] - 1) < 1e-5);
  };
  if (!geometry.scan || !image["file"] || image["repeat"] ||
      !std::ranges::all_of(std::array{0, 1, 2}, is_alike)) {
    return false;
  }
  for (int axis = 0; axis < 3; ++axis) {
    placed.model.origin[axis] = geometry.first_sample[axis].value() -
                                placed.model.centre_offset() * placed.model.spacing[axis] +
                                own.corner[axis] - geometry.scan->corner[axis];
  }
  placed.has_origin.fill(true);
  file.table.note(fmt::format(
      "{} is from a scan of the image's size, and is laid over the image as it lay over that",
      file.name()));
  return true;
}

/// Moves the model from the grid's corner to where the file says, unless the deck plainly counts
/// its positions from that corner.
void place_origin(const FileOutline& file, const StatedGeometry& geometry, bool grid_has_origin,
                  const Grid& grid, Beyond beyond, FilePlacement& placed) {
  if (geometry.is_turned && grid.origin != Triple<double>{}) {
    file.table.warn(fmt::format(
        "the traces of {} do not run the way of its X and Y, so those are not used: its first "
        "trace lies at the grid's corner, and x and y follow the file; export it with rising X "
        "along x",
        file.name()));
  }
  Grid stated = placed.model;
  Triple<bool> is_stated{};
  bool covering = true;
  bool overlapping = true;
  const bool same_extent = has_extent_of(placed.model, grid);
  bool same_cells = !geometry.is_own_output;
  for (int axis = 0; axis < 3; ++axis) {
    const std::optional<double> origin = stated_origin(geometry, placed, axis);
    is_stated[axis] = origin.has_value();
    stated.origin[axis] = origin.value_or(stated.origin[axis]);
    covering = covering && (!origin || covers(stated, grid, axis));
    overlapping = overlapping && overlaps(stated, grid, axis);
    same_cells = same_cells && stated.shape[axis] == grid.shape[axis] &&
                 stated.spacing[axis] == grid.spacing[axis];
  }
  if (is_stated == Triple<bool>{} || (covering && same_cells)) {
    return;
  }
  // An image lies at the grid's corner, and so must a field of the same scan.
  const bool beside_image = file.table.section("image") && !geometry.is_own_output;
  const bool may_lie_partly =
      beyond == Beyond::zero && overlapping && (grid_has_origin || !beside_image);
  const bool counts_from_corner = same_extent || (!grid_has_origin && !geometry.is_own_output);
  const std::string start = fmt::format("{} says that it starts at [{:.9g}]", file.name(),
                                        fmt::join(stated.origin, ", "));
  if (covering || may_lie_partly || !counts_from_corner) {
    placed.model = stated;
    placed.has_origin = is_stated;
    if (!covering && same_extent &&
        !(geometry.is_own_output && may_lie_partly && grid_has_origin)) {
      file.table.warn(start +
                      ", and is placed there, though it has the grid's size; to lay it from the "
                      "grid's corner, give it the grid's 'origin'");
    }
    return;
  }
  const std::string moved =
      start +
      ", but it is laid from the grid's corner; to use its coordinates, give that as grid.origin";
  if (!grid_has_origin && (beside_image || geometry.is_on_map)) {
    file.table.note(moved);
  } else {
    file.table.warn(moved);
  }
}

/// Where a grid that follows a file along an axis finds the file's low face.
double followed_origin(const StatedGeometry& geometry, const FilePlacement& placed,
                       bool grid_has_origin, const Grid& grid, int axis) {
  const std::optional<double> origin = stated_origin(geometry, placed, axis);
  if (!origin || (geometry.is_on_map && !grid_has_origin)) {
    return grid.origin[axis];
  }
  const double inside = (grid.origin[axis] - *origin) / placed.model.spacing[axis];
  // A strided output starts up to half a sample before the grid that it came from.
  const bool is_at_corner =
      std::abs(inside) <= 0.5 + 1e-9 &&
      (grid_has_origin || !geometry.is_own_output ||
       placed.model.spacing[axis] != grid.spacing[axis] || std::abs(inside) < 1e-9);
  const bool is_elsewhere = inside < 0 || inside >= placed.model.intervals(axis);
  return is_at_corner || (grid_has_origin && is_elsewhere) ? grid.origin[axis] : *origin;
}

FilePlacement on_grid(const FileOutline& file, const Grid& grid) {
  FilePlacement placed{grid};
  placed.model.shape = file.shape;
  if (const DeckValue origin = file.table["origin"]) {
    placed.model.origin = origin.triple(std::mem_fn(&DeckValue::number));
    placed.has_origin.fill(true);
  }
  return placed;
}

}  // namespace

bool covers(const Grid& model, const Grid& grid, int axis) {
  constexpr double slack = 1e-6;
  return model.index_at(axis, grid.centre(axis, 0)) > -1 + slack &&
         model.index_at(axis, grid.centre(axis, grid.shape[axis] - 1)) <
             static_cast<double>(model.shape[axis]) - slack;
}

bool overlaps(const Grid& model, const Grid& grid, int axis) {
  return model.far_face(axis) > grid.origin[axis] && model.origin[axis] < grid.far_face(axis);
}

FilePlacement place_file(const FileOutline& file, const DeckValue& section, const Grid& grid,
                         Beyond beyond, const std::optional<Grid>& scan) {
  FilePlacement placed = on_grid(file, grid);
  StatedGeometry geometry = geometry_beside(file, grid);
  const bool has_origin = file.table["origin"] || geometry.first_sample != StatedLengths{};
  place_spacing(file, geometry, grid, false, beyond == Beyond::unknown || !has_origin, placed);
  if (!file.table["origin"] && !follow_scan(file, geometry, scan.value_or(grid), placed) &&
      !(scan && place_on_scan(file, *scan, grid, placed))) {
    place_origin(file, geometry, static_cast<bool>(section["origin"]), grid, beyond, placed);
  }
  return placed;
}

void refuse_shape(const FileOutline& file, const Grid& grid) {
  file.table.refuse(fmt::format(
      "{} has {} {} (x, y, z) but the grid has {}; make them agree, remembering that arrays are "
      "stored as [z, y, x], or give the file's own 'spacing' to resample it",
      file.name(), format_shape(file.shape), grid.centring == Centring::cell ? "cells" : "nodes",
      format_shape(grid.shape)));
}

void refuse_uncovered(const FileOutline& file, const Grid& model, const Grid& grid, int axis) {
  file.table.refuse(fmt::format(
      "{} covers {} from {:.9g} to {:.9g} m, but the grid reaches from {:.9g} to {:.9g}; make the "
      "grid smaller, or correct the file's 'spacing' and 'origin'",
      file.name(), axis_names[axis], model.origin[axis], model.far_face(axis), grid.origin[axis],
      grid.far_face(axis)));
}

void follow_file(const FileOutline& file, const DeckValue& section, Grid& grid) {
  const bool grid_has_origin = static_cast<bool>(section["origin"]);
  FilePlacement placed = on_grid(file, grid);
  StatedGeometry geometry = geometry_beside(file, grid);
  place_spacing(file, geometry, grid, true, false, placed);
  Grid& model = placed.model;
  for (int axis = 0; axis < 3 && !file.table["origin"]; ++axis) {
    model.origin[axis] = followed_origin(geometry, placed, grid_has_origin, grid, axis);
  }
  if (!grid_has_origin && grid.origin != model.origin) {
    grid.origin = model.origin;
    if (!file.table["origin"]) {
      section["origin"].note(
          fmt::format("is [{:.9g}], where {} starts", fmt::join(grid.origin, ", "), file.name()));
      section["origin"].resolve(grid.origin);
    }
  }
  for (int axis = 0; axis < 3; ++axis) {
    const double steps = (model.far_face(axis) - grid.origin[axis]) / grid.spacing[axis];
    const double cells =
        grid.centring == Centring::cell ? std::round(steps) : std::floor(steps + 1e-6) + 1;
    grid.shape[axis] = model.spans(axis)
                           ? static_cast<Index>(std::clamp<double>(cells, 1, max_axis_cells + 1))
                           : 1;
  }
}

}  // namespace spillway
