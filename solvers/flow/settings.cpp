#include "solvers/flow/settings.hpp"

#include <fmt/format.h>

#include "solvers/flow/keys.hpp"

namespace spillway::flow {
namespace {

constexpr std::size_t wall_side = 2;

void check_grid(const scan::Settings& settings) {
  const DeckValue grid = settings.section.section("grid");
  if (settings.all_axes && !settings.periodic_drive && settings.periodic != Triple<bool>{}) {
    settings.section["axis"].refuse(
        R"(periodic sides cannot take turns as the driven faces; set drive = "periodic", or solve )"
        "one axis at a time");
  }
  if (settings.grid.precision == Precision::float32 && settings.grid.finest_spacing() < 1e-10) {
    grid["precision"].refuse(R"(velocities in such small voxels need "float64")");
  }
}

/// Along some axis, nothing else need hold the fluid back.
bool has_side_wall(const scan::Settings& settings, int axis) {
  for (int face = 0; face < face_count; ++face) {
    if (face / 2 != axis && is_wall(settings, face)) {
      return true;
    }
  }
  return false;
}

}  // namespace

scan::DeckForm deck_form() {
  return {deck_sections(), 1e-4,
          "a permeability is in square metres, so it needs the size of the voxels",
          ThinRule{"a path for the fluid may be opened or cut",
                   [](int, ThinRule::Showing) { return ThinRule::none; }}};
}

bool is_wall(const scan::Settings& settings, int face) {
  return settings.sides[face].kind == wall_side;
}

multigrid::Kinds read_kinds(const scan::Settings& settings) {
  check_grid(settings);
  multigrid::Kinds kinds;
  bool has_solid = false;
  bool has_sleeve = false;
  std::vector<std::string> unstated;  // Those that are fluid for want of the key.
  for (std::size_t label = 0; label < settings.materials.size(); ++label) {
    const bool is_fluid = !settings.is_solid[label] && !settings.is_outside[label];
    kinds.push_back(is_fluid ? 0 : multigrid::no_kind);
    if (settings.image.materials[label].fraction > 0) {
      has_sleeve = has_sleeve || settings.is_outside[label];
      has_solid = has_solid || (!is_fluid && !settings.is_outside[label]);
      if (is_fluid && !settings.materials[label]["solid"]) {
        unstated.push_back(settings.image.materials[label].name);
      }
    }
  }
  const DeckValue material = settings.section.section("material");
  if (!has_solid && !has_sleeve && !std::ranges::all_of(settings.axes, [&](int axis) {
        return has_side_wall(settings, axis);
      })) {
    material.refuse(
        "no voxel is solid, so nothing holds the fluid back and the permeability is infinite; "
        "give solid = true to the solid's [[material]], and check its values");
  }
  if (unstated.size() > 1) {
    const std::string doubt =
        fmt::format(R"("{}" and "{}" would both be fluid; give each solid = true or solid = false)",
                    unstated[0], unstated[1]);
    if (!has_solid) {
      material.refuse("no voxel is solid, and " + doubt);
    }
    material.warn(doubt);
  }
  return kinds;
}

}  // namespace spillway::flow
