#include "solvers/sections/stated_spacing.hpp"

#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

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

}  // namespace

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

std::optional<Triple<double>> spacing_from_file(const FileOutline& file, const DeckValue& section) {
  constexpr double largest_likely_voxel = 5e-3;
  const StatedLengths& stated = file.geometry.spacing;
  const bool partly = std::ranges::any_of(
      three_axes, [&](int axis) { return file.shape[axis] > 1 && !stated[axis]; });
  if (!file.is_image && file.table["spacing"]) {
    return read_spacing(file.table["spacing"]);
  }
  // A field may have one sample along x.
  const std::optional<double> usual =
      stated[0] || file.is_image ? stated[0] : (stated[1] ? stated[1] : stated[2]);
  if (!usual || (partly && !file.is_image)) {
    return std::nullopt;
  }
  const Triple<double> spacing{*usual, stated[1].value_or(*usual), stated[2].value_or(*usual)};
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
