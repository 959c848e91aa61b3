#include "solvers/scan/settings.hpp"

#include <fmt/format.h>

#include "io/field/magnified_volume.hpp"
#include "solvers/scan/keys.hpp"
#include "solvers/sections/grid_section.hpp"

namespace spillway::scan {
namespace {

constexpr std::size_t every_axis = 3;
constexpr std::size_t periodic_side = 1;

Grid read_voxel_grid(const DeckValue& deck, const DeckForm& form) {
  const DeckValue image = deck["image"];
  if (!has_materials(deck)) {
    image.refuse(fmt::format(
        "missing; [{}] needs an [image] with a file of voxels or a formula, or a [[shape]]",
        form.name()));
  }
  const double usual = form.needs_spacing_for.empty() ? 1 : 0;
  const Grid grid = read_grid(
      deck["grid"], [&] { return image ? image_outline(image) : std::nullopt; },
      Grid{.spacing = {usual, usual, usual}, .precision = Precision::float64}, false);
  if (grid.spacing[0] == 0) {
    deck["grid"]["spacing"].refuse(
        fmt::format("missing; {}, and the image states none; give the side of a voxel in metres",
                    form.needs_spacing_for));
  }
  return grid;
}

std::vector<int> axes_of(const DeckValue& key, std::size_t chosen, const Grid& grid) {
  std::vector<int> axes;
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.spans(axis) && (chosen == every_axis || chosen == static_cast<std::size_t>(axis))) {
      axes.push_back(axis);
    }
  }
  if (axes.empty()) {
    key.refuse("the image has one voxel along that axis; choose another, or use image.repeat");
  }
  return axes;
}

double read_tolerance(const DeckValue& key, double usual) {
  const double tolerance = key ? key.positive() : usual;
  if (tolerance >= 1) {
    key.refuse("it is relative; give a fraction such as 1e-4");
  }
  return tolerance;
}

std::vector<FaceEntry> read_sides(const DeckValue& section, const DeckForm& form, const Grid& grid,
                                  const std::vector<int>& axes, bool periodic_drive) {
  const DeckValue boundary = section.section("boundary");
  std::vector<FaceEntry> sides = read_boundary(
      boundary, form.boundary(), grid,
      std::vector(periodic_drive ? face_count : 0, FaceEntry{periodic_side, boundary}));
  for (const int axis : axes) {
    for (const int face : {2 * axis, 2 * axis + 1}) {
      const DeckValue key = boundary[face_names[face]];
      if (periodic_drive && sides[face].kind != periodic_side && (key || axes.size() > 1)) {
        sides[face].table.refuse(fmt::format(
            R"({}.drive = "periodic" needs periodic faces along {}; remove one of them)",
            form.name(), axis_names[axis]));
      }
      if (axes.size() == 1 && !periodic_drive && key) {
        key.warn(
            fmt::format("has no effect: the faces across {}.axis have fixed values", form.name()));
      }
      if (axes.size() == 1) {
        sides[face].kind = periodic_drive ? periodic_side : 0;
      }
    }
  }
  return sides;
}

std::vector<bool> flags_of(const std::vector<DeckValue>& materials, const char* key) {
  std::vector<bool> flags(materials.size());
  std::transform(materials.begin(), materials.end(), flags.begin(),
                 [key](const DeckValue& table) { return table[key] && table[key].boolean(); });
  return flags;
}

/// Cuts each voxel into several cells, and returns how many lie along each side.
Triple<Index> refine(const DeckValue& key, Grid& grid, Image& image) {
  constexpr Index most_parts = 64;
  Triple<Index> parts{};
  for (int axis = 0; axis < 3; ++axis) {
    parts[axis] = grid.spans(axis) ? key.integer(1, most_parts) : 1;
    grid.shape[axis] *= parts[axis];
    grid.spacing[axis] /= static_cast<double>(parts[axis]);
  }
  check_size_limits(key, grid.shape);
  const FieldValues voxels = image.labels.values();
  image.labels = {voxels.key, std::make_unique<MagnifiedVolume>(voxels.volume, parts), grid.shape};
  return parts;
}

}  // namespace

Settings read_settings(const EquationInput& input, const DeckForm& form) {
  const DeckValue& deck = input.deck;
  const Schema& keys = form.sections.front().schema;
  const DeckValue section = deck[form.name()].allow_only(keys);
  Grid grid = read_voxel_grid(deck, form);
  const std::vector<DeckValue> materials = material_tables(deck, material_keys());
  std::vector<bool> is_outside = flags_of(materials, "outside");
  std::vector<bool> is_solid = flags_of(materials, "solid");
  const std::size_t chosen = section["axis"] ? section["axis"].choice(keys["axis"]) : 0;
  const std::vector<int> axes = axes_of(section["axis"], chosen, grid);
  const bool periodic_drive = section["drive"] && section["drive"].choice(keys["drive"]) > 0;
  const std::vector<FaceEntry> sides = read_sides(section, form, grid, axes, periodic_drive);
  const double tolerance = read_tolerance(
      section["tolerance"], grid.precision == Precision::float32 ? 1e-3 : form.usual_tolerance);
  const DeckValue cap = section["max_iterations"];
  const Index max_iterations =
      cap ? cap.integer(1, max_steps / 3)
          : 1000 * std::clamp<Index>(std::ranges::max(grid.shape), 100, 1'000'000);
  Image image = read_image(deck, materials, grid, input.check_early, form.thin_rule);
  const bool has_size = deck["grid"]["spacing"] || grid.spacing != Triple<double>{1, 1, 1};
  const Triple<Index> parts =
      section["refine"] ? refine(section["refine"], grid, image) : Triple<Index>{1, 1, 1};
  bool has_sample = false;
  for (std::size_t label = 0; label < materials.size(); ++label) {
    has_sample = has_sample || (!is_outside[label] && image.materials[label].fraction > 0);
  }
  if (!has_sample) {
    deck["material"].refuse(
        "every voxel is outside the sample; give outside = true only to what lies around it");
  }
  return {section,
          grid,
          parts,
          has_size,
          materials,
          std::move(is_outside),
          std::move(is_solid),
          std::move(image),
          axes,
          chosen == every_axis,
          periodic_drive,
          sides,
          periodic_axes(sides, form.boundary()),
          tolerance,
          max_iterations};
}

}  // namespace spillway::scan
