#pragma once

#include "solvers/equation.hpp"
#include "solvers/propagation/differences.hpp"
#include "solvers/scheme/stages.hpp"
#include "solvers/sections/boundary.hpp"
#include "solvers/wave/face_correction.hpp"
#include "solvers/wave/layers.hpp"
#include "solvers/wave/levels.hpp"

namespace spillway::wave {

using namespace propagation;

/// Calls `action` with a stencil's radius as a constant.
template <class Action>
auto with_radius(int radius, const Action& action) {
  return radius == 1 ? action(std::integral_constant<int, 1>{})
                     : (radius == 2 ? action(std::integral_constant<int, 2>{})
                                    : action(std::integral_constant<int, 4>{}));
}

/// A difference's weights along one of the user's axes, as Update or DenseUpdate takes them.
template <class Real, int Radius, bool Dense>
std::array<Real, Radius> weights_along(std::array<double, max_radius> weights, const Domain& domain,
                                       int user_axis) {
  for (int i = 0; i < Radius && Dense; ++i) {
    weights[i] *= i + 1;
  }
  return weighted<Real, Radius>(weights, domain.axis_weight(user_axis));
}

/// A stored face's part in a step. A rigid one has none.
template <class Real, int Radius, bool Dense>
class StepFace {
 public:
  StepFace() = default;

  /// It gives the equation the memory and the profile of any layer there.
  StepFace(Equation& equation, const Scene& scene, int stored_face) {
    const Layout& layout = equation.stored.layout;
    const int face = layout.user_face(stored_face);
    const Face::Kind kind = scene.domain.faces[face].kind;
    if (kind != Face::absorbing && kind != Face::free) {
      return;
    }
    const int axis = stored_face / 2;
    const int extent = equation.stored.edges().extent(axis);
    const Index depth = kind == Face::absorbing ? scene.domain.faces[face].thickness : Radius;
    const bool low = stored_face % 2 == 0;
    const Window window = window_at(equation.stored, stored_face, depth);
    const auto weights_of = [&](const auto& weights) {
      return weights_along<Real, Radius, Dense>(weights, scene.domain, face / 2);
    };
    face_ = {.box = box_of(window),
             .axis = axis,
             .nodes = window[axis],
             .end = low ? 0 : extent - 1,
             .last = extent - 1,
             .pitch = layout.pitch,
             .first_weights = weights_of(differences_of(Radius).first),
             .second_weights = weights_of(differences_of(Radius).second)};
    std::vector<double> values(depth * sizeof(LayerProfile<double>) / sizeof(double));
    if (kind == Face::absorbing) {
      memory_ = equation.add_field({.name = "layer_" + std::string(face_names[face]),
                                    .window = window,
                                    .components = filters_per_node});
      values = layer_profile(scene, face, equation.clock.dt);
    }
    profile_ = equation.tables.add(std::vector<Real>(values.begin(), values.end()));
  }

  void declare_in(Stage& stage) const {
    if (memory_) {
      stage.reads.push_back({*memory_});
      stage.writes.push_back(*memory_);
    }
  }

  /// Its box has no cells if none of the call's planes is near it.
  SoftFace<Real, Radius, Dense> in(StageCall& call, const Levels& levels) const {
    SoftFace<Real, Radius, Dense> work = face_;
    work.box.planes = call.planes().clipped(face_.axis == 2 ? face_.nodes : all_planes);
    if (work.box.cells() == 0) {
      return {};
    }
    work.pressure = call.read<Real>(levels.now);
    work.medium = call.read<Real>(levels.medium);
    if constexpr (Dense) {
      work.density = call.read<Real>(*levels.density);
    }
    work.result = call.write<Real>(levels.next);
    work.profile = call.table(profile_);
    if (memory_) {
      work.memory = call.write<Real>(*memory_);
    }
    return work;
  }

 private:
  SoftFace<Real, Radius, Dense> face_{};
  std::optional<FieldId> memory_;
  Table<Real> profile_;
};

/// A sweep that takes every face for rigid, and then a correction for each that is not.
template <class Real, int Radius, bool Dense>
Stage step_stage(Equation& equation, const Scene& scene, const Levels& levels) {
  std::conditional_t<Dense, DenseUpdate<Real, Radius>, Update<Real, Radius>> update{};
  std::array<StepFace<Real, Radius, Dense>, face_count> faces;
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::copy(
        weights_along<Real, Radius, Dense>(differences_of(Radius).second, scene.domain,
                                           equation.stored.layout.user_axis[axis]),
        &update.weights[axis][0]);
    faces[2 * axis] = {equation, scene, 2 * axis};
    faces[2 * axis + 1] = {equation, scene, 2 * axis + 1};
  }
  Stage stage;
  if constexpr (Dense) {
    stage = general_stage(equation, {levels.now, *levels.density, levels.next, levels.medium},
                          {levels.next}, [update](StageCall&) { return update; });
    stage.launch = [=, sweep = stage.launch](StageCall& call) {
      sweep(call);
      for (const auto& face : faces) {
        if (const auto work = face.in(call, levels); work.box.cells() > 0) {
          work.as_box_loop([&](const auto& loop) { call.launch(loop); });
        }
      }
    };
  } else {
    const Edges edges = equation.stored.edges();
    const StarFields fields{.values = levels.now, .inputs = {levels.before, levels.medium}};
    const auto launch = [=](StageCall& call) {
      PlainStep<Real, Radius> step{sweep_of(call, edges, fields, levels.next, update)};
      std::ranges::transform(faces, step.faces.begin(),
                             [&](const auto& face) { return face.in(call, levels); });
      call.launch_open<propagation::Inject<Real>>(step);
    };
    stage = {fields.reads(Radius), {levels.next}, launch, planes_within(edges)};
  }
  for (const auto& face : faces) {
    face.declare_in(stage);
  }
  return stage;
}

}  // namespace spillway::wave
