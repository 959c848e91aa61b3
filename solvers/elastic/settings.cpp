#include "solvers/elastic/settings.hpp"

#include <fmt/format.h>

#include "solvers/elastic/guides.hpp"
#include "solvers/elastic/keys.hpp"
#include "solvers/elastic/loss.hpp"
#include "solvers/elastic/point.hpp"
#include "solvers/propagation/closure.hpp"
#include "solvers/propagation/differences.hpp"
#include "solvers/propagation/faces.hpp"
#include "solvers/propagation/keys.hpp"
#include "solvers/propagation/layer_choice.hpp"
#include "solvers/propagation/timing.hpp"

namespace spillway::elastic {
namespace {

int read_radius(const DeckValue& order) {
  if (order && (!order.is_number() || (order.number() != 4 && order.number() != 8))) {
    order.expected("4 or 8");
  }
  return order ? static_cast<int>(order.number()) / 2 : 2;
}

Domain read_domain(const DeckValue& deck, int radius) {
  const Grid grid = read_node_grid(deck, medium_outline);
  const std::vector<FaceEntry> entries = read_boundary(deck["boundary"], boundary_keys(), grid);
  Domain domain = domain_of(grid, entries, radius == 2 ? 16 : 20);
  domain.rim = radius;
  for (int face = 0; face < face_count; ++face) {
    if (domain.reflects(face) && domain.reflects(face ^ 1) &&
        grid.shape[face / 2] < least_closed_nodes) {
      deck["grid"]["shape"].refuse(
          fmt::format("two free or rigid faces need {} nodes along {}, but there are {}; use a "
                      "finer spacing there",
                      least_closed_nodes, axis_names[face / 2], grid.shape[face / 2]));
    }
  }
  check_size_limits(deck["grid"]["shape"], domain.stored().shape);
  return domain;
}

Drive read_drive(const DeckValue& table) {
  Drive drive{table};
  if (!table["force"] && !table["moment_rate"]) {
    table["force"].refuse(
        "missing; give force = [0, 0, 1] in N, or moment_rate = { xx = 1, yy = 1, zz = 1 } in N "
        "m/s for an explosion");
  }
  if (table["force"]) {
    drive.force = table["force"].triple([](const DeckValue& part) { return part.number(); });
  }
  if (const DeckValue moment = table["moment_rate"]) {
    if (!moment.is_table()) {
      moment.expected("its components by name, such as { xy = 1e18 }");
    }
    moment.allow_only(moment_keys());
    for (const std::string_view name : moment_keys().names()) {
      const int a = name[0] - 'x';
      const int b = name[1] - 'x';
      drive.moment_rate[a][b] = drive.moment_rate[b][a] = moment[name] ? moment[name].number() : 0;
    }
  }
  if (drive.force == Triple<double>{} && drive.moment_rate == decltype(drive.moment_rate){}) {
    table[table["force"] ? "force" : "moment_rate"].warn("is 0, so this source is silent");
  }
  return drive;
}

/// A gas whose waves the grid cannot carry would only ring, and takes next to nothing from a solid
/// or a liquid. So it is left out, unless a source lies in it.
void empty_coarse_gas(const DeckValue& deck, const Scene& scene, const Geometry& geometry,
                      Medium& medium) {
  Inventory& inventory = medium.inventory;
  if (!inventory.has(Matter::gas) || inventory.joined(false).vp.empty()) {
    return;
  }
  const Grid& grid = scene.domain.grid;
  const double points = inventory.of(Matter::gas).vp.low / scene.sources.widest_band().highest /
                        scene.domain.coarsest_spacing();
  const NodeReader nodes(medium.rocks, medium.key);
  if (points >= differences_of(scene.radius).least_points_per_wavelength) {
    return;
  }
  const auto lies_in_gas = [&](const SourcePoint& point) {
    return !is_near_dense(grid, nodes, point.position);
  };
  for (Index shot = 0; shot < geometry.count(); ++shot) {
    const DeckTrial trial(deck, geometry.prefix_of(shot));
    if (std::ranges::any_of(geometry.sources_of(shot).live, lies_in_gas)) {
      return;
    }
  }
  deck["elastic"].note(fmt::format(
      "its gas is taken as void, since the grid has only {:.2g} points in a wavelength there",
      points));
  medium.rocks.recipe = [recipe = medium.rocks.recipe](std::span<const double> own) {
    const Rock rock = recipe(own);
    return rock.is_dense() ? rock : Rock{};
  };
  inventory.by_matter[static_cast<int>(Matter::gas)] = {};
  inventory.has_void = true;
}

/// `speed_of` gives a rock's speed. No wave crosses a void.
template <class SpeedOf>
VelocitySketch sketch_of(const Settings& settings, const SpeedOf& speed_of) {
  Grid model = settings.domain.grid;
  model.shape = settings.medium.rocks.inputs.shape();
  VelocitySketch sketch(model);
  sketch.sample([&](const Triple<Index>& node) {
    const Rock rock = settings.nodes.at(node);
    return rock.matter() == Matter::empty ? settings.speeds.fastest : speed_of(rock);
  });
  return sketch;
}

}  // namespace

double fit_layers_to_fastest(const DeckValue& deck, Settings& settings) {
  Scene scene = static_cast<const Scene&>(settings);
  scene.speeds.sketch = sketch_of(settings, [](const Rock& rock) { return rock.vp; });
  for (Face& face : scene.domain.faces) {
    face.kind = face.kind == Face::free ? Face::rigid : face.kind;
  }
  const double returned = fit_layers(deck, scene);
  for (int number = 0; number < face_count; ++number) {
    const Face::Kind kind = settings.domain.faces[number].kind;
    settings.domain.faces[number] = scene.domain.faces[number];
    settings.domain.faces[number].kind = kind;
  }
  return returned;
}

double Settings::stable_step() const {
  // A stress reaches past its neighbours to lighter nodes, and furthest near a closed face. The
  // factors bound the stiffest of many random lines of two densities.
  constexpr double within = 0.005;
  constexpr double at_closed_face = 0.03;
  const Inventory& inventory = medium.inventory;
  const auto contrast_of = [&](const Extremes& linked) {
    return linked.vp.empty() ? 1
                             : linked.stiffness.high / linked.density.low /
                                   std::pow(inventory.joined().vp.high, 2);
  };
  const double contrast = (inventory.has_void || inventory.has(Matter::gas) ? 2 : 1) *
                          std::max(contrast_of(inventory.joined(parted_matter() != Matter::gas)),
                                   contrast_of(inventory.of(Matter::gas)));
  double stiffness = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_closed = domain.reflects(2 * axis) || domain.reflects(2 * axis + 1);
    stiffness += domain.axis_weight(axis) *
                 (1 + (is_closed ? at_closed_face : within) * std::max(contrast - 1, 0.0));
  }
  return 2 * domain.unit_length() /
         (speeds.fastest * differences_of(radius).staggered_wavenumber(std::numbers::pi) *
          std::sqrt(stiffness));
}

Settings read_settings(const EquationInput& input) {
  const DeckValue& deck = input.deck;
  if (!deck["elastic"].is_table()) {
    deck["elastic"].expected("a section, [elastic]");
  }
  const DeckValue section = deck["elastic"].allow_only(section_keys());
  const int radius = read_radius(section["order"]);
  Scene scene{.radius = radius,
              .derivatives = 1,
              .domain = read_domain(deck, radius),
              .is_staggered = true};
  const Grid grid = scene.domain.grid;
  const auto geometry =
      std::make_shared<const Geometry>(deck, grid, SourceRules{source_keys()}, receiver_keys());
  geometry->place(0, scene);
  std::vector<Drive> drives;
  std::ranges::transform(deck["source"].list(), std::back_inserter(drives), read_drive);

  const double reference =
      section["reference_frequency"] ? section["reference_frequency"].positive() : 0;
  check_recording_keys(deck);
  Medium medium = read_medium(deck, grid, input.ranks, [&] {
    constexpr Index arrays = 12;
    input.check_early(grid, arrays * value_bytes(grid.precision));
  });
  empty_coarse_gas(deck, scene, *geometry, medium);

  const Inventory& inventory = medium.inventory;
  const bool has_surfaces = inventory.has(Matter::solid) &&
                            (!inventory.has_only(Matter::solid) ||
                             std::ranges::count(scene.domain.faces, Face::free, &Face::kind) > 0);
  const Extremes all = inventory.joined();
  scene.speeds = {(has_surfaces ? all.slowest_at_all : all.slowest).low, all.vp.high};
  NodeReader nodes(medium.rocks, medium.key);
  Settings settings{std::move(scene), std::move(medium), std::move(nodes), std::move(drives),
                    geometry};
  settings.reference_frequency = reference;
  settings.surface_radius = has_stepped_surface(settings) ? 1 : (has_surfaces ? 2 : radius);
  for (int face = 0; face < face_count; ++face) {
    settings.domain.faces[face].sponge = sponge_for(settings, face);
  }
  settings.relaxation = fit_loss(section, settings);
  settings.speeds.sketch = sketch_of(settings, [&](const Rock& rock) {
    return std::max(rock.slowest(has_surfaces), settings.speeds.slowest);
  });
  settings.layers = staggered_tuning(deck["boundary"], settings);

  return settings;
}

}  // namespace spillway::elastic
