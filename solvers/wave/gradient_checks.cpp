#include "solvers/wave/gradient_checks.hpp"

#include <fmt/format.h>

namespace spillway::wave {
namespace {

void refuse_unsupported(const DeckValue& deck, const Settings& settings) {
  if (settings.relaxation) {
    settings.medium.loss_key->refuse("[gradient] is for media with no loss; remove this key");
  }
  if (settings.is_dense()) {
    settings.medium.density_key->refuse("[gradient] is for a uniform density; remove this key");
  }
  for (const SourcePoint& point : settings.sources.points) {
    if (point.is_spread) {
      deck["source"].list()[point.wavelet].refuse(
          "[gradient] is for sources that are points; give positions in place of a bowl or disc");
    }
  }
  const Domain& domain = settings.domain;
  for (int face = 0; face < face_count; ++face) {
    if (domain.faces[face].thickness > 0 && domain.reflects(face ^ 1) &&
        domain.grid.shape[face / 2] <= settings.radius) {
      deck["grid"]["shape"].refuse(
          fmt::format("[gradient] needs {} nodes along {} at this order; add some",
                      settings.radius + 1, axis_names[face / 2]));
    }
  }
}

/// One of four speeds in each octave or, if it is near enough, that of the run which made the
/// traces. The true model then fits them exactly.
double steady_layer_speed(double fastest, const std::optional<double>& of_traces) {
  constexpr double rungs = 4;
  constexpr double nearest_ratio = 1.27;
  if (of_traces && std::abs(std::log(*of_traces / fastest)) < std::log(nearest_ratio)) {
    return *of_traces;
  }
  return std::exp2(std::round(rungs * std::log2(fastest)) / rungs);
}

}  // namespace

void prepare_gradient(const DeckValue& deck, const GivenTraces& given, Settings& settings) {
  refuse_unsupported(deck, settings);
  settings.usual_interval = given.interval();
  settings.layers.speed = steady_layer_speed(settings.speeds.fastest, given.layer_speed());
}

}  // namespace spillway::wave
