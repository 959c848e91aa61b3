#pragma once

#include "solvers/equation.hpp"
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

/// Works out one step's numbers, on the storage axes. Temperatures are those at its start, like
/// the cells' own. Sources and fluxes are those at its middle, which gives the heat they bring to
/// second order.
template <class Real>
StepWeights<Real> step_weights(Settings& settings, const EquationInfo& info, Index step) {
  constexpr double no_contact = 1e30;  // A resistance that float32 can still multiply.
  const Material scales = scales_of(settings.materials);
  const double start = info.clock.time(step);
  const double middle = start + info.clock.length(step) / 2;
  const double rise_per_heat = info.clock.length(step) / scales.heat_capacity;
  const double source = settings.source.uniform() ? settings.source.survey().mean : 1;

  StepWeights<Real> weights{};
  weights.source = static_cast<Real>(rise_per_heat * source * settings.source_history.at(middle));
  for (int number = 0; number < face_count; ++number) {
    const int axis = info.layout.user_axis[number / 2];
    const double h = info.grid.spacing[axis];
    Real& along = weights.axis[number / 2];
    along = static_cast<Real>(info.grid.spans(axis) ? rise_per_heat * scales.conductivity / (h * h)
                                                    : 0);

    Face& face = settings.faces[info.layout.user_face(number)];
    FaceExchange<Real>& exchange = weights.faces[number];
    if (face.flux) {
      exchange.inflow = static_cast<Real>(rise_per_heat * face.flux->at(middle) / h);
    }
    if (face.temperature) {
      exchange.weight = along;
      exchange.temperature = static_cast<Real>(face.temperature->at(start) - info.reference);
    }
    if (face.film) {
      const double resistance = scales.conductivity / (face.film->at(start) * h);
      exchange.weight = resistance < no_contact ? along : 0;
      exchange.resistance = static_cast<Real>(resistance < no_contact ? resistance : 0);
    }
    exchange.uniform_gain = exchange.gain(1);
  }
  return weights;
}

}  // namespace spillway::heat
