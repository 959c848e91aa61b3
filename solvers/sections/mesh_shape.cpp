#include "solvers/sections/mesh_shape.hpp"

#include <fmt/format.h>

#include "solvers/sections/keys.hpp"

namespace spillway {
namespace {

void check_place(const DeckValue& key, const MeshRows& mesh, const Grid& grid) {
  constexpr double as_in_millimetres = 100;
  constexpr const char* cure =
      "give 'scale', the metres in its unit (1e-3 for mm), and move it with 'offset'";
  const auto refuse = [&](const char* problem, int axis) {
    key.refuse(
        fmt::format("{}: along {} it spans {:.6g} to {:.6g} m, and the grid {:.6g} to {:.6g} m; {}",
                    problem, axis_names[axis], mesh.low()[axis], mesh.high()[axis],
                    grid.origin[axis], grid.far_face(axis), cure));
  };
  double size = 0;
  double grid_size = 0;
  int longest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (mesh.high()[axis] <= grid.origin[axis] || mesh.low()[axis] >= grid.far_face(axis)) {
      refuse("the mesh misses the grid", axis);
    }
    if (const double side = mesh.high()[axis] - mesh.low()[axis]; side > size) {
      size = side;
      longest = axis;
    }
    grid_size = std::max(grid_size, grid.length(axis));
  }
  if (!key["scale"] && size > as_in_millimetres * grid_size) {
    refuse("the mesh dwarfs the grid, so it may not be in metres", longest);
  }
}

}  // namespace

std::shared_ptr<const MeshRows> read_mesh(const DeckValue& key, const Grid& grid) {
  if (!key.is_table()) {
    key.expected(R"(a table such as { file = "part.stl", scale = 1e-3 })");
  }
  key.allow_only(schema::solids()["mesh"]);
  const double scale = key["scale"] ? key["scale"].positive() : 1;
  const Triple<double> offset =
      key["offset"] ? key["offset"].triple(std::mem_fn(&DeckValue::number)) : Triple<double>{};
  const std::filesystem::path path = key["file"].input_path();
  Mesh mesh = key["file"].blame([&] { return read_stl(path); });
  for (Triple<double>& vertex : mesh.vertices) {
    for (int axis = 0; axis < 3; ++axis) {
      vertex[axis] = scale * vertex[axis] + offset[axis];
      if (!(std::abs(vertex[axis]) <= 1e100)) {
        key.refuse("it reaches beyond 1e100 m; check 'scale' and 'offset'");
      }
    }
  }
  auto rows = std::make_shared<const MeshRows>(std::move(mesh), grid);
  check_place(key, *rows, grid);
  return rows;
}

}  // namespace spillway
