#pragma once

#include "solvers/heat/settings.hpp"
#include "solvers/heat/update.hpp"

namespace spillway::heat {

/// The units in which the update works; see StepWeights.
inline Material scales_of(const std::vector<Material>& materials) {
  Material scales{0, materials.front().heat_capacity};
  for (const Material& material : materials) {
    scales = {std::max(scales.conductivity, material.conductivity),
              std::min(scales.heat_capacity, material.heat_capacity)};
  }
  return scales;
}

/// The scaled inverse heat capacities, by label. Void's is 0, so that nothing can warm it.
template <class Real>
std::vector<Real> inverse_capacities(const Settings& settings) {
  const double least = scales_of(settings.materials).heat_capacity;
  std::vector<Real> inverses(settings.materials.size());
  for (std::size_t label = 0; label < inverses.size(); ++label) {
    inverses[label] = static_cast<Real>(
        settings.is_void(label) ? 0 : least / settings.materials[label].heat_capacity);
  }
  return inverses;
}

/// Works out one step's numbers, on the storage axes.
template <class Real>
StepWeights<Real> step_weights(const Settings& settings, const Layout& layout, const Clock& clock,
                               double reference, Index number) {
  constexpr double no_contact = 1e30;  // A resistance that float32 can still multiply.
  const Material scales = scales_of(settings.materials);
  const Step step = clock.step(number);
  const double rise_per_heat = step.length / scales.heat_capacity;
  const double source = settings.sources.field.uniform() ? settings.sources.field.census().mean : 1;

  StepWeights<Real> weights{};
  weights.source =
      static_cast<Real>(rise_per_heat * source * settings.sources.history.rate_over(step));
  for (int side = 0; side < face_count; ++side) {
    const int axis = layout.user_axis[side / 2];
    const double h = settings.grid.spacing[axis];
    Real& along = weights.axis[side / 2];
    along = static_cast<Real>(
        settings.grid.spans(axis) ? rise_per_heat * scales.conductivity / (h * h) : 0);

    const Face& face = settings.faces[layout.user_face(side)];
    const FaceValues values = face.over(clock, number);
    FaceExchange<Real>& exchange = weights.faces[side];
    exchange.inflow = static_cast<Real>(rise_per_heat * values.flux / h);
    if (face.temperature) {
      const double resistance = scales.conductivity / (values.film * h);
      exchange.temperature = static_cast<Real>(values.temperature - reference);
      exchange.weight = resistance < no_contact ? along : 0;
      exchange.resistance = static_cast<Real>(resistance < no_contact ? resistance : 0);
    }
    exchange.uniform_gain = exchange.gain(1);
  }
  return weights;
}

}  // namespace spillway::heat
