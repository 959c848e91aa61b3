#include "solvers/wave/adjoint.hpp"

#include "solvers/propagation/injection.hpp"
#include "solvers/wave/adjoint_update.hpp"
#include "solvers/wave/correlate.hpp"
#include "solvers/wave/interpolation.hpp"
#include "solvers/wave/step_stage.hpp"

namespace spillway::wave {
namespace {

/// A stored face's part in a step of the adjoint. Only an absorbing one has any.
template <class Real, int Radius>
class StepLayer {
 public:
  StepLayer() = default;

  /// It gives the equation the layer's fields and its profile.
  StepLayer(Equation& equation, const Scene& scene, int stored_face) {
    const StoredGrid& stored = equation.stored;
    const int axis = stored_face / 2;
    const int face = stored.layout.user_face(stored_face);
    const Index depth = scene.domain.faces[face].thickness;
    if (depth == 0) {
      return;
    }
    const Window own = window_at(stored, stored_face, depth);
    const Window reached = window_at(stored, stored_face, depth + Radius);
    Window held = own;
    held[0].end = axis == 0 ? own[0].end : round_up(own[0].end, layer_alignment);
    const auto add = [&](const std::string& prefix, Index components) {
      return equation.add_field({.name = prefix + std::string(face_names[face]),
                                 .window = held,
                                 .components = components});
    };
    fields_ = {add("owed_", Layer::parts), add("will_owe_", Layer::parts),
               add("adjoint_layer_", Layer::filters)};
    equation.adjoint->backward.swaps.push_back({fields_->owed, fields_->will_owe});
    const std::vector<double> values = layer_profile(scene, face, equation.clock.dt);
    profile_ = equation.tables.add(std::vector<Real>(values.begin(), values.end()));
    const double weight = scene.domain.axis_weight(face / 2);
    layer_ = {.box = box_of(own),
              .reached_box = box_of(reached),
              .axis = axis,
              .nodes = own[axis],
              .reached = reached[axis],
              .end = stored_face % 2 == 0 ? 0 : stored.edges().extent(axis) - 1,
              .pitch = stored.layout.pitch,
              .columns = held[0].size(),
              .part_stride = held[0].size() * held[1].size(),
              .first_weights = weighted<Real, Radius>(differences_of(Radius).first, weight),
              .second_weights = weighted<Real, Radius>(differences_of(Radius).second, weight)};
  }

  void declare_in(Stage& stage) const {
    if (fields_) {
      Reach reach;
      reach.down[layer_.axis] = reach.up[layer_.axis] = Radius;
      stage.reads.insert(stage.reads.end(), {{fields_->owed, reach}, {fields_->memory}});
      stage.writes.insert(stage.writes.end(), {fields_->will_owe, fields_->memory});
    }
  }

  /// It has no nodes if none of the call's planes is near it.
  AdjointLayer<Real, Radius> in(StageCall& call, const Levels& levels) const {
    Layer work = layer_;
    work.box.planes = call.planes().clipped(work.box.planes);
    work.reached_box.planes = call.planes().clipped(work.reached_box.planes);
    if (work.reached_box.cells() == 0) {
      return {};
    }
    work.profile = call.table(profile_);
    work.owed = call.read<Real>(fields_->owed);
    work.will_owe = call.write<Real>(fields_->will_owe);
    work.memory = call.write<Real>(fields_->memory);
    work.medium = call.read<Real>(levels.medium);
    work.result = call.write<Real>(levels.next);
    return work;
  }

 private:
  using Layer = AdjointLayer<Real, Radius>;

  struct Fields {
    FieldId owed;
    FieldId will_owe;
    FieldId memory;
  };

  Layer layer_{};
  std::optional<Fields> fields_;
  Table<Real> profile_;
};

/// The transpose of the receivers, which weighs nodes as a source there would. The layers must see
/// its work, so it comes before the sweep, and takes it from the level that the sweep subtracts.
Stage receivers_stage(Equation& equation, const Domain& domain, const Levels& levels) {
  const Receivers& receivers = equation.receivers;
  Injection injection(equation, {levels.next});
  for (Index receiver = 0; receiver < std::ssize(receivers.positions); ++receiver) {
    injection.add(receiver, receivers.row_of(receiver), 0,
                  node_weights(domain, receivers.positions[receiver], Transducer::source), -1);
  }
  return injection.stage(std::ssize(receivers.positions),
                         [&adjoint = *equation.adjoint](Index receiver, Index step) {
                           return adjoint.source(receiver, step + 1);
                         },
                         {levels.medium});
}

template <class Real, int Radius>
std::vector<Stage> backward_step(Equation& equation, const Scene& scene, const Levels& levels) {
  Scene mirrored{.domain = scene.domain};
  for (Face& face : mirrored.domain.faces) {
    face.kind = face.kind == Face::absorbing ? Face::free : face.kind;
  }
  const StepParts<Real, Radius, false> parts(equation, mirrored, levels);
  Stage step = parts.stage(equation);
  std::array<StepLayer<Real, Radius>, face_count> layers;
  for (int stored_face = 0; stored_face < face_count; ++stored_face) {
    layers[stored_face] = {equation, scene, stored_face};
    layers[stored_face].declare_in(step);
  }
  step.launch = [parts, layers, levels](StageCall& call) {
    AdjointStep<Real, Radius> work{parts.plain_step(call)};
    std::ranges::transform(layers, work.layers.begin(),
                           [&](const auto& layer) { return layer.in(call, levels); });
    call.launch(work);
  };
  return {receivers_stage(equation, scene.domain, levels), step};
}

template <class Real, bool Images>
Stage correlate_stage(const Adjoint& adjoint, const Layout& layout, const Levels& levels) {
  Stage stage{.reads = {{levels.now}, {levels.next}}, .writes = adjoint.sums};
  for (const FieldId field : adjoint.tape) {
    stage.reads.push_back({field});
  }
  for (const FieldId field : adjoint.sums) {
    stage.reads.push_back({field});
  }
  stage.launch = [&adjoint, &layout, levels](StageCall& call) {
    Correlate<Real, Images> work{
        .box = {layout.nx, layout.ny, call.planes()},
        .pitch = layout.pitch,
        .adjoints = {call.read<Real>(levels.now), call.read<Real>(levels.next)}};
    std::ranges::transform(adjoint.tape, work.tape.begin(),
                           [&](FieldId field) { return call.read<Real>(field); });
    std::ranges::transform(adjoint.sums, work.sums.begin(),
                           [&](FieldId field) { return call.write<Real>(field); });
    call.launch(work);
  };
  return stage;
}

template <class Real>
Stage weighing_stage(const StoredGrid& stored, FieldId medium, FieldId sum) {
  unsigned faces = 0;
  for (int axis = 0; axis < 3; ++axis) {
    faces |= stored.grid.spans(stored.layout.user_axis[axis]) ? 3U << (2 * axis) : 0;
  }
  const auto launch = [=, edges = stored.edges(faces)](StageCall& call) {
    call.launch(WeighGradient<Real>{{edges.layout.nx, edges.layout.ny, call.planes()},
                                    edges,
                                    call.read<Real>(medium),
                                    call.write<Real>(sum)});
  };
  return {{{medium}, {sum}}, {sum}, launch};
}

}  // namespace

void add_adjoint(Equation& equation, const Scene& scene, const Levels& levels, bool images) {
  Adjoint& adjoint = equation.adjoint.emplace(Adjoint{levels.before, levels.now, levels.next});
  for (FieldId field = 0; field < std::ssize(equation.fields()); ++field) {
    if (equation.fields()[field].window) {
      adjoint.memories.push_back(field);
    }
  }
  const auto add = [&](const char* name, Lifetime lifetime) {
    return equation.add_field(
        {.name = name, .lifetime = lifetime, .shown = Shown::never, .lies_in = levels.now});
  };
  const Levels own{add("adjoint", Lifetime::state), add("later_adjoint", Lifetime::state),
                   levels.medium};
  adjoint.backward.swaps = {{own.now, own.next}};
  std::ranges::generate(adjoint.tape, [&] { return add("tape", Lifetime::view); });
  const Domain& domain = scene.domain;
  adjoint.sums = {add("gradient", Lifetime::accumulated)};
  adjoint.factors = {2 * equation.clock.dt / domain.unit_length()};
  if (images) {
    adjoint.sums.insert(adjoint.sums.end(), {add("correlation", Lifetime::accumulated),
                                             add("illumination", Lifetime::accumulated)});
    // The image's second field is that of the traces, sent back as point sources. Each sample
    // is sent in one step, and stands for all the steps of its interval.
    const double area = domain.unit_length() * domain.unit_length();
    adjoint.factors.insert(
        adjoint.factors.end(),
        {static_cast<double>(equation.receivers.every) * domain.density_of(area), 1});
  }
  with_real(equation.grid().precision, [&]<class Real>(Real) {
    adjoint.backward.step = with_radius(scene.radius, [&](auto radius) {
      return backward_step<Real, radius>(equation, scene, own);
    });
    adjoint.correlate =
        (images ? correlate_stage<Real, true>
                : correlate_stage<Real, false>)(adjoint, equation.stored.layout, own);
    adjoint.finish = {weighing_stage<Real>(equation.stored, levels.medium, adjoint.sums.front())};
  });
}

}  // namespace spillway::wave
