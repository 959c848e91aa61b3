#include "solvers/wave/radiator.hpp"

#include <fmt/format.h>

#include "io/formula/gauss.hpp"
#include "solvers/propagation/images.hpp"
#include "solvers/wave/keys.hpp"

namespace spillway::wave {
namespace {

using std::numbers::pi;

std::optional<DeckValue> surface_place(const DeckValue& table) {
  const DeckValue bowl = table["bowl"];
  const DeckValue disc = table["disc"];
  if (bowl && disc) {
    disc.refuse("bowl is given too; give each a [[source]] of its own");
  }
  if (!bowl && !disc) {
    if (table["pressure"]) {
      table["pressure"].refuse(
          "only a bowl or a disc has one; add either, or give a point its amplitude");
    }
    return std::nullopt;
  }
  if (bowl) {
    return bowl.allow_only(source_keys()["bowl"])["apex"];
  }
  disc.allow_only(source_keys()["disc"]);
  if (disc["centre"] && disc["center"]) {
    disc["center"].refuse("centre is given too; keep one of them");
  }
  return disc[disc["center"] ? "center" : "centre"];
}

/// Sets its axis and any focus. `which` names the element in a message.
void aim(const DeckValue& shape, const propagation::SourcePoint& point, const Grid& grid,
         const std::string& which, Radiator& radiator) {
  const DeckValue focus = shape["focus"];
  if (focus && (shape["normal"] || point.normal)) {
    focus.refuse("a normal is given too, here or in the table; keep one of them");
  }
  if (shape["normal"] && point.normal) {
    shape["normal"].refuse("the table has normals too; keep one of them");
  }
  if (!focus && !shape["normal"] && !point.normal) {
    shape[shape.key().ends_with("bowl") ? "focus" : "normal"].refuse(
        "missing; say which way it faces, by a focus or a normal, each as [x, y, z]");
  }
  const Triple<double> direction =
      focus ? propagation::offset_between(grid, point.position, read_point(focus))
            : propagation::offset_between(
                  grid, {}, point.normal ? *point.normal : read_point(shape["normal"]));
  if (!std::isnormal(length_of(direction))) {
    (focus ? focus : shape["normal"])
        .refuse(which + "it gives no direction within the grid's axes; check it");
  }
  radiator.axis = unit_along(direction);
  if (focus) {
    radiator.focus = point.position + direction;
  }
}

/// Refuses a radiator that is not all within the grid.
void check_within(const DeckValue& shape, const Radiator& radiator, const Grid& grid,
                  const std::string& which) {
  for (int face = 0; face < face_count; ++face) {
    const int axis = face / 2;
    const double sign = face % 2 == 0 ? -1 : 1;
    const double along = sign * radiator.axis[axis];
    const double across = std::sqrt(std::max(1 - along * along, 0.0));
    const double widest =
        radiator.curvature > 0 ? std::atan2(across, -along) / radiator.curvature : HUGE_VAL;
    const double arc = std::clamp(widest, radiator.inner_arc, radiator.outer_arc);
    const double reach = radiator.apex[axis] + sign * (radiator.radius_at(arc) * across +
                                                       radiator.height_at(arc) * along);
    const double limit = face % 2 == 0 ? grid.origin[axis] : grid.far_face(axis);
    if (grid.spans(axis) && sign * (reach - limit) > 1e-6 * grid.spacing[axis]) {
      shape.refuse(
          fmt::format("{0}it reaches {1} = {2:.6g} m, and so leaves the grid, which runs from "
                      "{3:.6g} to {4:.6g} along {1}; "
                      "move it, check that its sizes are in metres, or make the grid larger",
                      which, axis_names[axis], reach, grid.origin[axis], grid.far_face(axis)));
    }
  }
}

Radiator read_radiator(const DeckValue& table, const propagation::SourcePoint& point,
                       bool is_one_of_many, const Grid& grid) {
  const bool is_bowl = bool{table["bowl"]};
  const DeckValue shape = table[is_bowl ? "bowl" : "disc"];
  const std::string which = is_one_of_many ? fmt::format("element {}: ", point.channel) : "";
  if (!table["pressure"]) {
    table["pressure"].expected("the pressure at its surface, in Pa");
  }
  Radiator radiator{.apex = point.position, .pressure = table["pressure"].number()};
  aim(shape, point, grid, which, radiator);
  const DeckValue width = shape[is_bowl ? "aperture" : "diameter"];
  const double outer = width.positive() / 2;
  const double inner = shape["hole"] ? shape["hole"].non_negative() / 2 : 0;
  if (inner >= outer) {
    shape["hole"].refuse("it leaves no surface; give the diameter of a smaller one");
  }
  if (is_bowl && !radiator.focus && !shape["radius"]) {
    shape["radius"].refuse("missing, and there is no focus; give the radius of curvature");
  }
  const double radius = !is_bowl          ? HUGE_VAL
                        : shape["radius"] ? shape["radius"].positive()
                                          : length_of(*radiator.focus - radiator.apex);
  if (outer > (1 + 1e-9) * radius) {
    width.refuse(fmt::format(
        "{}a bowl whose radius of curvature is {:.6g} m is at most twice that across; check both",
        which, radius));
  }
  const auto arc_of = [&](double across) {
    return is_bowl ? radius * std::asin(std::min(across / radius, 1.0)) : across;
  };
  const bool is_plane = grid.dimensions() == 1;
  radiator.curvature = 1 / radius;
  radiator.inner_arc = is_plane ? 0 : arc_of(inner);
  radiator.outer_arc = is_plane ? 0 : arc_of(outer);
  if (is_bowl && !radiator.focus) {
    radiator.focus = radiator.apex + radius * radiator.axis;
  }
  check_within(shape, radiator, grid, which);
  return radiator;
}

}  // namespace

double Radiator::distance_to(const Triple<double>& position) const {
  const double height = dot(position - apex, axis);
  const double across = length_of(position - apex - height * axis);
  const double nearest =
      curvature > 0 ? std::atan2(across, 1 / curvature - height) / curvature : across;
  const double arc = std::clamp(nearest, inner_arc, outer_arc);
  return std::hypot(across - radius_at(arc), height - height_at(arc));
}

std::vector<Radiator::Patch> Radiator::patches(const Grid& grid) const {
  constexpr double most_patches = 2e7;
  if (grid.dimensions() == 1) {
    return {{apex, 1}};
  }
  const double spacing = grid.finest_spacing();
  const Triple<Triple<double>> frame = frame_along(axis, flat_axis(grid));
  const double panels = std::ceil((outer_arc - inner_arc) / spacing);
  if (panels * (grid.dimensions() == 3 ? 2 * pi * radius_at(outer_arc) / spacing : 1) >
      most_patches) {
    throw InputError("a surface is over 2500 nodes across; give a smaller one, or a coarser grid");
  }
  const double width = (outer_arc - inner_arc) / panels;
  constexpr formula::GaussRule rule = formula::gauss_rule(2);
  std::vector<Patch> found;
  for (Index ring = 0; ring < 2 * std::llround(panels); ++ring) {
    const Index panel = ring / 2;
    const double arc =
        inner_arc + (static_cast<double>(panel) + 0.5 + rule.points[ring % 2]) * width;
    const double round = 2 * pi * radius_at(arc);
    // A multiple of four keeps the symmetry of a surface that faces along an axis.
    const Index count =
        grid.dimensions() == 2 ? 2 : 4 * (2 + static_cast<Index>(round / (4 * spacing)));
    const double area =
        width / 2 * (grid.dimensions() == 2 ? 1 : round / static_cast<double>(count));
    for (Index i = 0; i < count; ++i) {
      const double angle = 2 * pi * static_cast<double>(i) / static_cast<double>(count);
      found.push_back(
          {apex + height_at(arc) * axis +
               radius_at(arc) * (std::cos(angle) * frame[1] + std::sin(angle) * frame[2]),
           area});
    }
  }
  std::ranges::stable_sort(found, {}, [](const Patch& patch) { return patch.position[2]; });
  return found;
}

propagation::SourceRules source_rules(bool may_be_none) {
  return {source_keys(), surface_place, may_be_none};
}

Radiators read_radiators(const DeckValue& list, const propagation::Sources& sources,
                         const Grid& grid) {
  const std::vector<DeckValue> tables = propagation::source_tables(list);
  const std::vector<propagation::SourcePoint>& points = sources.points;
  Radiators radiators;
  for (Index i = 0; i < std::ssize(points); ++i) {
    const DeckValue& table = tables[points[i].wavelet];
    if (!points[i].is_spread) {
      continue;
    }
    const bool is_one_of_many =
        points[i].channel > 0 || (i + 1 < std::ssize(points) && points[i + 1].channel > 0);
    radiators[i] = read_radiator(table, points[i], is_one_of_many, grid);
    if (points[i].channel == 0 && radiators[i].pressure == 0) {
      table["pressure"].warn("is 0, so this source is silent");
    }
  }
  return radiators;
}

}  // namespace spillway::wave
