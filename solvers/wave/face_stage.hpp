#pragma once

#include "solvers/equation.hpp"
#include "solvers/propagation/differences.hpp"
#include "solvers/sections/boundary.hpp"
#include "solvers/wave/faces.hpp"
#include "solvers/wave/layers.hpp"
#include "solvers/wave/levels.hpp"

namespace spillway::wave {

/// A difference's weights along one of the user's axes, as Update or DenseUpdate takes them.
template <class Real, int Radius, bool Dense>
std::array<Real, Radius> weights_along(std::array<double, max_radius> weights, const Domain& domain,
                                       int user_axis) {
  for (int i = 0; i < Radius && Dense; ++i) {
    weights[i] *= i + 1;
  }
  return weighted<Real, Radius>(weights, domain.axis_weight(user_axis));
}

/// The stage that corrects a step near a stored face that is not rigid. It gives the equation the
/// memory and the profile of any layer there.
template <class Real, int Radius, bool AcrossRows, bool Absorbing, bool Dense>
Stage face_stage(Equation& equation, const Settings& settings, int stored_face,
                 const Levels& levels) {
  const Layout& layout = equation.stored.layout;
  const int face = layout.user_face(stored_face);
  const int axis = stored_face / 2;
  const int extent = equation.stored.edges().extent(axis);
  const Index depth = Absorbing ? settings.domain.faces[face].thickness : Radius;
  const bool low = stored_face % 2 == 0;
  Window window{Range{0, layout.nx}, {0, layout.ny}, layout.planes()};
  window[axis] = low ? Range{0, depth} : Range{extent - depth, extent};

  const FaceCorrection<Real, Radius, AcrossRows, Absorbing, Dense> correction{
      .box = box_of(window),
      .axis = axis,
      .nodes = window[axis],
      .end = low ? 0 : extent - 1,
      .last = extent - 1,
      .pitch = layout.pitch,
      .first_weights = weights_along<Real, Radius, Dense>(differences_of(Radius).first,
                                                          settings.domain, face / 2),
      .second_weights = weights_along<Real, Radius, Dense>(differences_of(Radius).second,
                                                           settings.domain, face / 2)};
  Stage stage{.reads = {{levels.now, Reach::star(Radius)}, {levels.medium}, {levels.next}},
              .writes = {levels.next},
              .planes = window[2],
              .coverage = static_cast<double>(correction.box.plane_cells()) /
                          static_cast<double>(layout.plane_cells())};
  if constexpr (Dense) {
    stage.reads.push_back({*levels.density, Reach::star(Radius)});
  }
  FieldId memory = 0;
  Table<Real> profile;
  if constexpr (Absorbing) {
    memory = equation.add_field({.name = "layer_" + std::string(face_names[face]),
                                 .window = window,
                                 .components = filters_per_node});
    stage.reads.push_back({memory});
    stage.writes.push_back(memory);
    const std::vector<double> values = layer_profile(settings, face, equation.clock.dt);
    profile = equation.tables.add(std::vector<Real>(values.begin(), values.end()));
  }
  stage.launch = [=](StageCall& call) {
    auto work = correction;
    work.box.planes = call.planes();
    work.pressure = call.read<Real>(levels.now);
    work.medium = call.read<Real>(levels.medium);
    if constexpr (Dense) {
      work.density = call.read<Real>(*levels.density);
    }
    work.result = call.write<Real>(levels.next);
    if constexpr (Absorbing) {
      work.profile = call.table(profile);
      work.memory = call.write<Real>(memory);
    }
    call.launch(work);
  };
  return stage;
}

}  // namespace spillway::wave
