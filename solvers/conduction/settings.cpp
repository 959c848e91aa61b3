#include "solvers/conduction/settings.hpp"

#include <fmt/format.h>

#include "solvers/sections/boundary.hpp"
#include "solvers/sections/clock.hpp"
#include "solvers/sections/grid_section.hpp"

namespace spillway::conduction {
namespace {

constexpr std::size_t every_axis = 3;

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

double contrast_of(std::vector<double> conductivities) {
  std::erase(conductivities, 0.0);
  return conductivities.empty()
             ? 1
             : std::ranges::max(conductivities) / std::ranges::min(conductivities);
}

double read_tolerance(const DeckValue& key, Precision precision, double contrast) {
  const bool single = precision == Precision::float32;
  const double tolerance = key ? key.positive() : (single ? 1e-3 : 1e-6);
  if (tolerance >= 1) {
    key.refuse("it is relative; give a fraction such as 1e-4");
  }
  const double finest = (single ? 1e-6 : 1e-12) * std::max(contrast, 100.0);
  if (tolerance < 0.999 * finest) {
    key.warn(fmt::format(
        "with these materials, rounding may keep the flux from balancing to less than {:.1g}{}",
        finest, single ? "; use grid.precision = \"float64\"" : ""));
  }
  return tolerance;
}

Triple<bool> read_sides(const DeckValue& section, const Grid& grid, const std::vector<int>& axes) {
  const std::vector<FaceKind> kinds{{"insulated", {}}, {"periodic", {}}};
  Triple<bool> periodic = periodic_axes(read_boundary(section, kinds, grid), kinds);
  if (axes.size() == 1) {
    const int axis = axes.front();
    for (const int face : {2 * axis, 2 * axis + 1}) {
      if (const DeckValue key = section[face_names[face]]) {
        key.warn("has no effect: the faces across conduction.axis have fixed values");
      }
    }
    periodic[axis] = false;
  }
  return periodic;
}

}  // namespace

Settings read_settings(const DeckValue& deck, const EarlyCheck& check_early) {
  const DeckValue section =
      deck["conduction"].allow_only({"axis", "tolerance", "max_iterations", "fixed_on", "flux"});
  const DeckValue image = deck["image"];
  if (!has_materials(deck)) {
    image.refuse(
        "missing; [conduction] needs an [image] with a file of voxels or a formula, or a "
        "[[shape]]");
  }
  const Grid grid = read_grid(
      deck["grid"], [&] { return image ? image_outline(image) : std::nullopt; },
      Grid{.precision = Precision::float64}, false);
  const std::vector<DeckValue> tables = material_tables(deck, {"conductivity", "heat_capacity"});
  std::vector<double> conductivities;
  conductivities.reserve(tables.size());
  for (const DeckValue& table : tables) {
    conductivities.push_back(table["conductivity"].non_negative());
  }
  const std::size_t chosen = section["axis"] ? section["axis"].choice({"x", "y", "z", "all"}) : 0;
  const std::vector<int> axes = axes_of(section["axis"], chosen, grid);
  const DeckValue cap = section["max_iterations"];
  const double contrast = contrast_of(conductivities);
  Image voxels = read_image(deck, tables, grid, check_early);
  return {StoredGrid(grid, read_sides(deck["boundary"], grid, axes)),
          std::move(conductivities),
          std::move(voxels),
          axes,
          chosen == every_axis,
          section["fixed_on"] && section["fixed_on"].choice({"faces", "centres", "centers"}) > 0,
          read_tolerance(section["tolerance"], grid.precision, contrast),
          cap ? cap.integer(1, max_steps / 3)
              : std::max<Index>(100'000,
                                1000 * std::min<Index>(std::ranges::max(grid.shape), 1'000'000)),
          !section["flux"] || section["flux"].boolean()};
}

Edges edges_along(const Settings& settings, int axis) {
  const int along = settings.stored.layout.storage_axis(axis);
  Edges edges = settings.stored.edges(3U << (2 * along));
  edges.periodic[along] = false;
  return edges;
}

}  // namespace spillway::conduction
