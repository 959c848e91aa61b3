#include "solvers/sections/placement.hpp"

#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "solvers/sections/grid_section.hpp"

namespace spillway {
namespace {

constexpr std::array three_axes{0, 1, 2};
/// A spacing that is further than this from the grid's is more likely in a wrong unit.
constexpr double most_spacing_ratio = 30;

/// "x 20, z 10 m", for the axes along which a file has several samples.
std::string describe_lengths(const StatedLengths& lengths, const Triple<Index>& shape) {
  std::vector<std::string> parts;
  for (const int axis : three_axes) {
    if (lengths[axis] && shape[axis] > 1) {
      parts.push_back(fmt::format("{} {:.6g}", axis_names[axis], *lengths[axis]));
    }
  }
  return fmt::format("{} m", fmt::join(parts, ", "));
}

StatedLengths as_stated(const Triple<double>& lengths) {
  return {lengths[0], lengths[1], lengths[2]};
}

/// The file's geometry, with any unit that it leaves out taken as the nearest to the grid's, and a
/// spacing that is the grid's but for rounding made exactly that.
StatedGeometry geometry_beside(const FileOutline& file, const Grid& grid) {
  StatedGeometry geometry = file.geometry;
  double factor = 1;
  for (const int axis : three_axes) {
    if (geometry.unit_is_assumed && geometry.spacing[axis] && file.shape[axis] > 1) {
      factor =
          std::pow(1000, std::round(std::log10(grid.spacing[axis] / *geometry.spacing[axis]) / 3));
    }
  }
  for (const int axis : three_axes) {
    // Rounding may move the last sample by a quarter of a step.
    const double slack = geometry.is_own_output
                             ? 1e-12
                             : std::clamp(0.25 / static_cast<double>(file.shape[axis]), 1e-6, 5e-3);
    for (auto* spacing : {&geometry.spacing[axis], &geometry.possible_spacing[axis]}) {
      if (*spacing) {
        const bool same = std::abs(**spacing * factor / grid.spacing[axis] - 1) <= slack;
        *spacing = same ? grid.spacing[axis] : **spacing * factor;
      }
    }
    if (geometry.first_sample[axis]) {
      *geometry.first_sample[axis] *= factor;
    }
  }
  return geometry;
}

bool differs(const StatedLengths& lengths, const Triple<double>& from, const Triple<Index>& shape) {
  return std::ranges::any_of(three_axes, [&](int axis) {
    return shape[axis] > 1 && lengths[axis] && std::abs(*lengths[axis] / from[axis] - 1) > 1e-12;
  });
}

/// Whether a grid with as many cells as the file has samples was surely not meant to lie as the
/// file's header says.
bool is_implausible(const FileOutline& file, const StatedGeometry& geometry, const Grid& grid,
                    bool must_cover) {
  return std::ranges::any_of(three_axes, [&](int axis) {
    const double ratio = geometry.spacing[axis].value_or(grid.spacing[axis]) / grid.spacing[axis];
    const auto samples = static_cast<double>(file.shape[axis]);
    return samples > 1 &&
           ((!geometry.is_own_output && std::max(ratio, 1 / ratio) > most_spacing_ratio) ||
            (must_cover && ratio * (samples + 1) < samples));
  });
}

void report_resampling(const FileOutline& file, const StatedGeometry& geometry, const Grid& grid,
                       bool has_same_shape) {
  const std::string stated = fmt::format("{} states a spacing of {}", file.name(),
                                         describe_lengths(geometry.spacing, file.shape));
  const bool partly = std::ranges::any_of(
      three_axes, [&](int axis) { return file.shape[axis] > 1 && !geometry.spacing[axis]; });
  if (has_same_shape) {
    file.table.warn(fmt::format(
        "{}, by which it is resampled, though it has just the grid's shape; to take it cell for "
        "cell, give the file the grid's 'spacing', {}",
        stated, describe_lengths(as_stated(grid.spacing), file.shape)));
  } else if (partly || geometry.unit_is_assumed) {
    file.table.warn(fmt::format(
        "{}, by which it is resampled, but {}; give the file its 'spacing'", stated,
        partly ? "none along its other axes, which take the grid's" : "its unit is a guess"));
  } else if (geometry.is_on_map &&
             geometry.spacing[0] > 5 * geometry.spacing[2].value_or(HUGE_VAL)) {
    file.table.warn(
        stated +
        ", by which it is resampled; if that is a step of time, give the file its 'spacing'");
  } else {
    file.table.note(stated + ", by which it is resampled to the grid");
  }
}

void warn_of_oblong_voxels(const FileOutline& file, const Grid& grid, const char* cure) {
  if (!file.geometry.oblong.empty() && std::ranges::count(grid.spacing, grid.spacing[0]) == 3) {
    file.table["file"].warn(
        fmt::format("{} says that its voxels {}, but in no usable unit, so they are taken as "
                    "cubes; give {} for each axis",
                    file.name(), file.geometry.oblong, cure));
  }
}

/// Sets the model's spacing. It empties the `geometry` if that is not to be used.
void place_spacing(const FileOutline& file, StatedGeometry& geometry, const Grid& grid,
                   bool shape_is_free, bool must_cover, FilePlacement& placed) {
  const DeckValue key = file.table["spacing"];
  if (key) {
    placed.model.spacing = read_spacing(key);
    placed.has_spacing.fill(true);
    if (differs(geometry_beside(file, placed.model).spacing, placed.model.spacing, file.shape)) {
      key.note(fmt::format("overrides the {} that {} states",
                           describe_lengths(geometry.spacing, file.shape), file.name()));
    }
    geometry = {};
    return;
  }
  if (!geometry.unevenness.empty()) {
    file.table.refuse(fmt::format(
        "{} has no one spacing: {}; resample it evenly, or give a 'spacing' to take it as even",
        file.name(), geometry.unevenness));
  }
  warn_of_oblong_voxels(file, grid, "the file its 'spacing'");
  if (differs(geometry.possible_spacing, grid.spacing, file.shape)) {
    file.table.warn(fmt::format(
        "the headers of {} may mean a spacing of {}, or may hold mere defaults, so the grid's is "
        "taken there; give the file its 'spacing'",
        file.name(), describe_lengths(geometry.possible_spacing, file.shape)));
  }
  const bool has_same_shape = !shape_is_free && file.shape == grid.shape;
  if ((shape_is_free || has_same_shape) &&
      is_implausible(file, geometry, grid, has_same_shape && must_cover)) {
    file.table.warn(fmt::format(
        "{} states a spacing of {}, which does not suit the grid's {}, so it is taken cell for "
        "cell; give the file its true 'spacing', or correct the grid's",
        file.name(), describe_lengths(geometry.spacing, file.shape),
        describe_lengths(as_stated(grid.spacing), file.shape)));
    geometry = {};
  }
  for (const int axis : three_axes) {
    if (geometry.spacing[axis] &&
        (file.shape[axis] > 1 || (grid.spans(axis) && geometry.is_own_output))) {
      placed.model.spacing[axis] = *geometry.spacing[axis];
      placed.has_spacing[axis] = true;
    }
  }
  if (!shape_is_free && differs(geometry.spacing, grid.spacing, file.shape)) {
    report_resampling(file, geometry, grid, has_same_shape);
  }
}

/// The model's low face, if the file says where that is.
std::optional<double> stated_origin(const StatedGeometry& geometry, const FilePlacement& placed,
                                    int axis) {
  if (!geometry.first_sample[axis] || !placed.has_spacing[axis]) {
    return std::nullopt;
  }
  return *geometry.first_sample[axis] - placed.model.centre_offset() * placed.model.spacing[axis];
}

/// Moves the model from the grid's corner to where the file says, unless the deck plainly counts
/// its positions from that corner.
void place_origin(const FileOutline& file, const StatedGeometry& geometry, bool grid_has_origin,
                  const Grid& grid, Beyond beyond, FilePlacement& placed) {
  if (geometry.is_turned && grid.origin != Triple<double>{}) {
    file.table.warn(fmt::format(
        "the traces of {} do not run the way of its X and Y, so those are not used: its first "
        "trace "
        "lies at the grid's corner, and x and y follow the file; export it with rising X along x",
        file.name()));
  }
  Grid stated = placed.model;
  Triple<bool> is_stated{};
  bool covering = true;
  bool overlapping = true;
  bool same_extent = true;
  bool same_cells = !geometry.is_own_output;
  for (const int axis : three_axes) {
    const std::optional<double> origin = stated_origin(geometry, placed, axis);
    is_stated[axis] = origin.has_value();
    stated.origin[axis] = origin.value_or(stated.origin[axis]);
    covering = covering && (!origin || covers(stated, grid, axis));
    overlapping = overlapping && overlaps(stated, grid, axis);
    same_extent = same_extent && std::abs(stated.extent(axis) - grid.extent(axis)) <=
                                     std::max(stated.spacing[axis], grid.spacing[axis]);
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
    if (!covering && same_extent) {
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
                         Beyond beyond) {
  FilePlacement placed = on_grid(file, grid);
  StatedGeometry geometry = geometry_beside(file, grid);
  const bool has_origin = file.table["origin"] || geometry.first_sample != StatedLengths{};
  place_spacing(file, geometry, grid, false, beyond == Beyond::unknown || !has_origin, placed);
  if (!file.table["origin"]) {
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
  for (const int axis : three_axes) {
    const double steps = (model.far_face(axis) - grid.origin[axis]) / grid.spacing[axis];
    const double cells =
        grid.centring == Centring::cell ? std::round(steps) : std::floor(steps + 1e-6) + 1;
    grid.shape[axis] = model.spans(axis)
                           ? static_cast<Index>(std::clamp<double>(cells, 1, max_axis_cells + 1))
                           : 1;
  }
}

std::optional<Triple<double>> spacing_from_file(const FileOutline& file, const DeckValue& section) {
  constexpr double largest_likely_voxel = 5e-3;
  const StatedLengths& stated = file.geometry.spacing;
  const bool partly = std::ranges::any_of(
      three_axes, [&](int axis) { return file.shape[axis] > 1 && !stated[axis]; });
  if (!file.is_image && file.table["spacing"]) {
    return read_spacing(file.table["spacing"]);
  }
  if (!stated[0] || (partly && !file.is_image)) {
    return std::nullopt;
  }
  const Triple<double> spacing{*stated[0], stated[1].value_or(*stated[0]),
                               stated[2].value_or(*stated[0])};
  const std::string taken = fmt::format("is taken from {} as {}", file.name(),
                                        describe_lengths(as_stated(spacing), file.shape));
  if (partly) {
    section["spacing"].warn(taken +
                            ", but the file gives no distance between its slices, so its "
                            "voxels are taken as cubes; give this key if they are not");
  } else if (file.geometry.unit_is_assumed ||
             (file.is_image && spacing[0] > largest_likely_voxel)) {
    section["spacing"].warn(
        taken + ", but the file's unit is missing or unlikely; give this key if that is wrong");
  } else {
    section["spacing"].note(taken);
  }
  return spacing;
}

void compare_voxel_size(const FileOutline& image, const DeckValue& section, const Grid& grid) {
  const StatedGeometry geometry = geometry_beside(image, grid);
  if (!geometry.unevenness.empty()) {
    image.table["file"].warn(
        fmt::format("{} has no one voxel size: {}; its voxels are taken as equal", image.name(),
                    geometry.unevenness));
  }
  warn_of_oblong_voxels(image, grid, "grid.spacing");
  if (section["spacing"] && differs(geometry.spacing, grid.spacing, image.shape)) {
    section["spacing"].warn(fmt::format(
        "is {}, but {} states a voxel size of {}; the deck's is used, so remove this key if the "
        "file is right",
        describe_lengths(as_stated(grid.spacing), image.shape), image.name(),
        describe_lengths(geometry.spacing, image.shape)));
  }
}

}  // namespace spillway
