#include "solvers/sections/shapes.hpp"

#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solvers/sections/keys.hpp"
#include "solvers/sections/mesh_shape.hpp"
#include "solvers/sections/signal.hpp"

namespace spillway {
namespace {

using Vector = Triple<double>;

/// A centre within this part of a cell of a surface is taken to lie on it.
constexpr double surface_slack = 1e-9;

/// A solid as a formula, with a box around it.
struct Solid {
  std::string inside;
  Vector low{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  Vector high{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  double thinnest = HUGE_VAL;  ///< In cells.
  double misfit = 0;
  std::shared_ptr<const MeshRows> mesh;
};

double read_coordinate(const DeckValue& key) {
  constexpr double extreme = 1e100;  // Squares stay far from overflow.
  if (std::abs(key.number()) > extreme) {
    key.refuse("give a length in metres, up to 1e100");
  }
  return key.number();
}

double read_radius(const DeckValue& key) {
  key.positive();
  return read_coordinate(key);
}

/// A cell's offset from `from` along an axis, as a formula, for a solid with that `middle`.
std::string offset_along(const Grid& grid, int axis, double from, double middle) {
  return grid.spans(axis)
             ? fmt::format("({} - ({}))", axis_names[axis], from)
             : fmt::format("({})",
                           std::clamp(middle, grid.origin[axis], grid.far_face(axis)) - from);
}

/// The spacing of the coarsest axis along which `counts` says that a solid must be resolved.
template <class Counts>
double coarsest(const Grid& grid, const Counts& counts) {
  double spacing = 0;
  for (int axis = 0; axis < 3; ++axis) {
    spacing = std::max(spacing, grid.spans(axis) && counts(axis) ? grid.spacing[axis] : 0);
  }
  return spacing;
}

/// By what part of its length within the grid the cells get a side of a box wrong.
double misfit_along(const Grid& grid, int axis, const Solid& box) {
  const auto cells_to = [&](double position) {
    return std::clamp(grid.index_at(axis, position) + 0.5, 0.0,
                      static_cast<double>(grid.shape[axis]));
  };
  const double low = cells_to(box.low[axis]);
  const double high = cells_to(box.high[axis]);
  const double painted =
      std::ceil(high - 0.5 - surface_slack) - std::ceil(low - 0.5 - surface_slack);
  // A layer carries on a box that holds an end node, so that has no thickness.
  const bool goes_on = grid.centring == Centring::node &&
                       (low == 0 || high == static_cast<double>(grid.shape[axis]));
  return grid.spans(axis) && high > low && !goes_on ? std::abs(painted / (high - low) - 1) : 0;
}

/// Whether a position is on an end node or beyond it. A solid that reaches so far must have that
/// node, whose material any layer continues.
bool reaches_end_node(const Grid& grid, int axis, double position, bool high) {
  const double beyond = high ? position - grid.far_face(axis) : grid.origin[axis] - position;
  return grid.centring == Centring::node && grid.spans(axis) && beyond > -1e-6 * grid.spacing[axis];
}

Solid read_box(const DeckValue& key, const Grid& grid) {
  key.allow_only(schema::solids()["box"]);
  Solid box{"1", key["min"].triple(read_coordinate), key["max"].triple(read_coordinate)};
  for (int axis = 0; axis < 3; ++axis) {
    if (box.high[axis] < box.low[axis]) {
      key["max"].refuse(
          fmt::format("its {} is less than min's; give the low corner as min, and the "
                      "high one as max",
                      axis_names[axis]));
    }
    box.low[axis] -= reaches_end_node(grid, axis, box.low[axis], false) ? grid.spacing[axis] : 0;
    box.high[axis] += reaches_end_node(grid, axis, box.high[axis], true) ? grid.spacing[axis] : 0;
    const double side = box.high[axis] - box.low[axis];
    // Two boxes that meet at a row of centres must not both have it.
    const double slack = surface_slack * grid.spacing[axis];
    box.inside += fmt::format(" && {0} >= {1} && {0} < {2}",
                              offset_along(grid, axis, box.low[axis], box.low[axis] + side / 2),
                              -slack, grid.spans(axis) ? side - slack : side + slack);
    box.thinnest = std::min(box.thinnest, grid.spans(axis) ? side / grid.spacing[axis] : HUGE_VAL);
    box.misfit = std::max(box.misfit, misfit_along(grid, axis, box));
  }
  return box;
}

Solid read_sphere(const DeckValue& key, const Grid& grid) {
  key.allow_only(schema::solids()["sphere"]);
  if (key["centre"] && key["center"]) {
    key["center"].refuse("centre is given too; keep one of them");
  }
  const Vector centre = key[key["center"] ? "center" : "centre"].triple(read_coordinate);
  const double radius = read_radius(key["radius"]);
  Solid sphere{.thinnest = 2 * radius / coarsest(grid, [](int) { return true; })};
  std::vector<std::string> squares;
  for (int axis = 0; axis < 3; ++axis) {
    squares.push_back(offset_along(grid, axis, centre[axis], centre[axis]) + "^2");
    sphere.low[axis] = centre[axis] - radius;
    sphere.high[axis] = centre[axis] + radius;
  }
  sphere.inside =
      fmt::format("{} <= {}", fmt::join(squares, " + "), radius * radius * (1 + surface_slack));
  return sphere;
}

Solid read_cylinder(const DeckValue& key, const Grid& grid) {
  key.allow_only(schema::solids()["cylinder"]);
  const Vector start = key["start"].triple(read_coordinate);
  const Vector end = key["end"].triple(read_coordinate);
  const double radius = read_radius(key["radius"]);
  const double length = std::hypot(end[0] - start[0], end[1] - start[1], end[2] - start[2]);
  if (!std::isnormal(length)) {
    key["end"].refuse("it is the start again; give the other end of the axis");
  }
  const auto along = [&](int axis) { return (end[axis] - start[axis]) / length; };
  // Terms that are 0 are left out, so that the formula does not seem to use their axes.
  const auto term = [&](int axis, double factor) {
    const double middle = (start[axis] + end[axis]) / 2;
    return factor == 0
               ? "0"
               : fmt::format("({}) * {}", factor, offset_along(grid, axis, start[axis], middle));
  };
  Solid cylinder;
  std::vector<std::string> height;
  std::vector<std::string> squares;
  for (int axis = 0; axis < 3; ++axis) {
    const int next = (axis + 1) % 3;
    height.push_back(term(axis, along(axis)));
    squares.push_back(fmt::format("({} - {})^2", term(axis, along(next)), term(next, along(axis))));
    cylinder.low[axis] = std::min(start[axis], end[axis]) - radius;
    cylinder.high[axis] = std::max(start[axis], end[axis]) + radius;
  }
  const double lengthwise = coarsest(grid, [&](int axis) { return along(axis) != 0; });
  const double across = coarsest(grid, [&](int axis) { return std::abs(along(axis)) < 1; });
  const double slack = surface_slack * (lengthwise > 0 ? lengthwise : -length);
  const bool has_end = std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
    return along(axis) != 0 && reaches_end_node(grid, axis, end[axis], along(axis) > 0);
  });
  cylinder.inside = fmt::format("{0} >= {1} && {0} < {2} && {3} <= {4}", fmt::join(height, " + "),
                                -std::abs(slack), length + (has_end ? 2e-6 * lengthwise : -slack),
                                fmt::join(squares, " + "), radius * radius * (1 + surface_slack));
  cylinder.thinnest = std::min(2 * radius / across, length / lengthwise);
  return cylinder;
}

Solid read_solid(const DeckValue& table, const Grid& grid) {
  const KeyList kinds = schema::solids().names();
  if (std::ranges::count_if(kinds, [&](std::string_view kind) { return bool{table[kind]}; }) != 1) {
    table.refuse(fmt::format("give just one of {}", fmt::join(kinds, ", ")));
  }
  if (table["where"]) {
    return {read_formula(table["where"], "x, y and z")};
  }
  if (table["mesh"]) {
    const std::shared_ptr<const MeshRows> mesh = read_mesh(table["mesh"], grid);
    return {"0",
            mesh->low(),
            mesh->high(),
            grid.dimensions() == 3 ? mesh->thickness() / std::ranges::min(grid.spacing) : HUGE_VAL,
            0,
            mesh};
  }
  if (table["box"]) {
    return read_box(table["box"], grid);
  }
  return table["sphere"] ? read_sphere(table["sphere"], grid)
                         : read_cylinder(table["cylinder"], grid);
}

formula::CellBox cells_around(const Solid& solid, const Grid& grid) {
  formula::CellBox box;
  for (int axis = 0; axis < 3; ++axis) {
    const auto cell_at = [&](double position, double more) {
      return static_cast<Index>(std::clamp(std::floor(grid.index_at(axis, position)) + more, 0.0,
                                           static_cast<double>(grid.shape[axis])));
    };
    box[axis] = grid.spans(axis) ? Range{cell_at(solid.low[axis], 0), cell_at(solid.high[axis], 2)}
                                 : Range{0, 1};
  }
  return box;
}

}  // namespace

std::size_t read_material_name(const DeckValue& key, const std::vector<DeckValue>& materials) {
  std::vector<std::string> names(materials.size());
  std::ranges::transform(materials, names.begin(), [](const DeckValue& material) {
    return material["name"].is_text() ? material["name"].text() : "";
  });
  KeyList given(names.begin(), names.end());
  std::erase(given, "");
  if (given.empty()) {
    key.refuse("no [[material]] has a name; give names to those that shapes and contacts refer to");
  }
  const std::string name = key && key.is_text() && std::ranges::count(given, key.text()) > 0
                               ? key.text()
                               : std::string(given[key.among(given)]);
  if (std::ranges::count(names, name) > 1) {
    key.refuse("several [[material]]s have that name; rename one");
  }
  return std::ranges::find(names, name) - names.begin();
}

std::vector<Shape> read_shapes(const DeckValue& list, const std::vector<DeckValue>& materials,
                               const Grid& grid) {
  if (list && !list.is_list()) {
    list.refuse("write each as [[shape]], with double brackets");
  }
  std::vector<Shape> shapes;
  for (const DeckValue& table : list ? list.list() : std::vector<DeckValue>{}) {
    const auto label = static_cast<double>(
        read_material_name(table.allow_only(schema::shape())["material"], materials));
    const Solid solid = read_solid(table, grid);
    Expression inside = table["where"].blame([&] { return Expression(solid.inside); });
    shapes.push_back({table,
                      {std::move(inside), cells_around(solid, grid), label, solid.mesh},
                      solid.thinnest,
                      solid.misfit});
  }
  return shapes;
}

}  // namespace spillway
