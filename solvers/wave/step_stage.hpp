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
class StepParts {
 public:
  StepParts(Equation& equation, const Scene& scene, const Levels& levels)
      : levels_(levels), edges_(equation.stored.edges()) {
    for (int axis = 0; axis < 3; ++axis) {
      std::ranges::copy(
          weights_along<Real, Radius, Dense>(differences_of(Radius).second, scene.domain,
                                             edges_.layout.user_axis[axis]),
          &update_.weights[axis][0]);
      faces_[2 * axis] = {equation, scene, 2 * axis};
      faces_[2 * axis + 1] = {equation, scene, 2 * axis + 1};
    }
  }

  Stage stage(const Equation& equation) const {
    Stage made;
    if constexpr (Dense) {
      made = general_stage(equation, {levels_.now, *levels_.density, levels_.next, levels_.medium},
                           {levels_.next}, [update = update_](StageCall&) { return update; });
      made.launch = [faces = faces_, levels = levels_, sweep = made.launch](StageCall& call) {
        sweep(call);
        for (const auto& face : faces) {
          if (const auto work = face.in(call, levels); work.box.cells() > 0) {
            work.as_box_loop([&](const auto& loop) { call.launch(loop); });
          }
        }
      };
    } else {
      const auto launch = [*this](StageCall& call) {
        call.launch_open<Inject<Real>>(plain_step(call));
      };
      made = {fields_.reads(Radius), {levels_.next}, launch, planes_within(edges_)};
    }
    for (const auto& face : faces_) {
      face.declare_in(made);
    }
    return made;
  }

  /// For a uniform density.
  PlainStep<Real, Radius> plain_step(StageCall& call) const {
    PlainStep<Real, Radius> step{sweep_of(call, edges_, fields_, levels_.next, update_)};
    std::ranges::transform(faces_, step.faces.begin(),
                           [&](const auto& face) { return face.in(call, levels_); });
    return step;
  }

 private:
  Levels levels_;
  StarFields fields_{.values = levels_.now, .inputs = {levels_.before, levels_.medium}};
  Edges edges_;
  std::conditional_t<Dense, DenseUpdate<Real, Radius>, Update<Real, Radius>> update_{};
  std::array<StepFace<Real, Radius, Dense>, face_count> faces_;
};

}  // namespace spillway::wave
