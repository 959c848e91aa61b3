#pragma once

#include "solvers/propagation/layer_rates.hpp"
#include "solvers/scheme/stages.hpp"
#include "solvers/sections/boundary.hpp"

namespace spillway::propagation {

/// The cells whose memory a stored face's layer keeps. Along x that is more than the layer.
inline Window layer_window(const StoredGrid& stored, const Domain& domain, int stored_face) {
  const Layout& layout = stored.layout;
  const int axis = stored_face / 2;
  const Index unit = axis == 0 ? layer_alignment : 1;
  const auto thickness = [&](int face) { return domain.faces[layout.user_face(face)].thickness; };
  Window window{Range{0, round_up(layout.nx, layer_alignment)}, {0, layout.ny}, layout.planes()};
  const Index low_end = round_up(thickness(2 * axis), unit);
  const Index high_begin =
      (stored.edges().extent(axis) - 1 - thickness(2 * axis + 1)) / unit * unit;
  window[axis] = stored_face % 2 == 0 ? Range{0, low_end}
                                      : Range{std::max(high_begin, low_end), window[axis].end};
  return window;
}

/// One column of the layers' profiles.
struct LayerColumn {
  bool on_nodes;  ///< Or else it lies between them.
  std::function<double(int face, const LayerRates& rates, double depth)> value;
};

/// The gains and decays of a filter.
inline std::vector<LayerColumn> filter_columns(bool on_nodes) {
  return {
      {on_nodes, [](int, const LayerRates& rates,
                    double depth) { return rates.damping(depth) * rates.gain(depth); }},
      {on_nodes, [](int, const LayerRates& rates, double depth) { return rates.decay(depth); }}};
}

/// Gives an equation on a staggered grid the memory and the profiles of the layers, for one stage
/// with so many `filters`.
template <class Real>
std::vector<StageLayer<Real>> add_layers(Equation& equation, const Scene& scene,
                                         const std::string& name, int filters,
                                         const std::vector<LayerColumn>& columns) {
  const StoredGrid& stored = equation.stored;
  const Domain& domain = scene.domain;
  std::vector<StageLayer<Real>> layers;
  for (int stored_face = 0; stored_face < face_count; ++stored_face) {
    const int face = stored.layout.user_face(stored_face);
    const int axis = face / 2;
    if (domain.faces[face].thickness == 0) {
      continue;
    }
    const Window window = layer_window(stored, domain, stored_face);
    const Range cells = window[stored_face / 2];
    std::vector<Real> profile;
    for (const auto& [on_nodes, value] : columns) {
      for (Index cell = cells.begin; cell < cells.end; ++cell) {
        const double place = static_cast<double>(cell - stored.margin[axis]) + (on_nodes ? 0 : 0.5);
        // In a small grid, a window may reach into the opposite layer.
        const int own = 2 * axis + (place < 0 ? 0 : 1);
        const double beyond = std::max(-place, place - domain.grid.intervals(axis));
        const double nodes = domain.damped_nodes(own);
        profile.push_back(static_cast<Real>(
            beyond > 0 && beyond <= nodes
                ? value(own, LayerRates(scene, own, equation.clock.dt), beyond / nodes)
                : 0));
      }
    }
    layers.push_back({stored_face,
                      equation.add_field({.name = name + "_layer_" + std::string(face_names[face]),
                                          .window = window,
                                          .components = filters}),
                      equation.tables.add(profile)});
  }
  return layers;
}

}  // namespace spillway::propagation
