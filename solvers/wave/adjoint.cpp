#include "solvers/wave/adjoint.hpp"

#include "solvers/propagation/injection.hpp"
#include "solvers/wave/adjoint_update.hpp"
#include "solvers/wave/interpolation.hpp"
#include "solvers/wave/step_stage.hpp"

namespace spillway::wave {
namespace {

/// The two stages that one absorbing face adds to a step of the adjoint.
template <class Real, int Radius>
class LayerStages {
 public:
  LayerStages(Equation& equation, const Scene& scene, int stored_face, const Levels& levels)
      : equation_(equation),
        scene_(scene),
        stored_face_(stored_face),
        face_(equation.stored.layout.user_face(stored_face)),
        levels_(levels),
        depth_(scene.domain.faces[face_].thickness),
        owed_(add_window("owed_", Lifetime::temporary, 2)) {
    if (stored_face / 2 == 2) {
      // With one array, each step would wait for the last to have read it, and lean twice as far.
      equation.adjoint->backward.swaps.push_back(
          {owed_, add_window("owed_before_", Lifetime::temporary, 2)});
    }
  }

  Stage filter() {
    const FieldId memory = add_window("adjoint_layer_", Lifetime::state, filters_per_node);
    const std::vector<double> values = layer_profile(scene_, face_, equation_.clock.dt);
    const Table<Real> profile =
        equation_.tables.add(std::vector<Real>(values.begin(), values.end()));
    return stage({.reads = {{levels_.now}, {memory}}, .writes = {memory, owed_}}, depth_,
                 [=, now = levels_.now, owed = owed_](StageCall& call, const AdjointLayer& layer,
                                                      auto across_rows) {
                   call.launch(AdjointFilter<Real, across_rows>{
                       layer, call.table(profile), call.read<Real>(now), call.write<Real>(memory),
                       call.write<Real>(owed)});
                 });
  }

  Stage spread() const {
    Reach reach;
    reach.down[stored_face_ / 2] = reach.up[stored_face_ / 2] = Radius;
    const double weight = scene_.domain.axis_weight(face_ / 2);
    const Differences differences = differences_of(Radius);
    return stage(
        {.reads = {{owed_, reach}, {levels_.medium}, {levels_.next}}, .writes = {levels_.next}},
        depth_ + Radius,
        [first =
             weighted<Real, Radius>(differences.first, stored_face_ % 2 == 0 ? weight : -weight),
         second = weighted<Real, Radius>(differences.second, weight), levels = levels_,
         owed = owed_](StageCall& call, const AdjointLayer& layer, auto across_rows) {
          call.launch(AdjointSpread<Real, Radius, across_rows>{
              layer, first, second, call.read<Real>(owed), call.read<Real>(levels.medium),
              call.write<Real>(levels.next)});
        });
  }

 private:
  FieldId add_window(const std::string& prefix, Lifetime lifetime, Index components) {
    return equation_.add_field({.name = prefix + std::string(face_names[face_]),
                                .lifetime = lifetime,
                                .window = window_at(equation_.stored, stored_face_, depth_),
                                .components = components});
  }

  /// Completes a stage that works on so many `nodes` from the face.
  template <class Launch>
  Stage stage(Stage made, Index nodes, const Launch& launch) const {
    const StoredGrid& stored = equation_.stored;
    const int axis = stored_face_ / 2;
    const Window own = window_at(stored, stored_face_, nodes);
    const Window whole = window_at(stored, stored_face_, depth_);
    const AdjointLayer start{box_of(own),
                             axis,
                             static_cast<int>(own[axis].begin),
                             whole[axis],
                             stored_face_ % 2 == 0,
                             stored.layout.pitch,
                             box_of(whole)};
    made.planes = own[2];
    made.coverage = static_cast<double>(start.box.plane_cells()) /
                    static_cast<double>(stored.layout.plane_cells());
    made.launch = [=](StageCall& call) {
      AdjointLayer layer = start;
      layer.box.planes = call.planes();
      axis == 0 ? launch(call, layer, std::true_type{}) : launch(call, layer, std::false_type{});
    };
    return made;
  }

  Equation& equation_;
  const Scene& scene_;
  int stored_face_;
  int face_;
  Levels levels_;
  Index depth_;
  FieldId owed_;
};

/// The transpose of the receivers, which weighs nodes as a source there would.
Stage receivers_stage(Equation& equation, const Domain& domain, const Levels& levels) {
  const Receivers& receivers = equation.receivers;
  Injection injection(equation, {levels.next});
  for (Index receiver = 0; receiver < std::ssize(receivers.positions); ++receiver) {
    injection.add(receiver, receivers.row_of(receiver), 0,
                  node_weights(domain, receivers.positions[receiver], Transducer::source), 1);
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
  std::vector<Stage> stages{step_stage<Real, Radius, false>(equation, mirrored, levels),
                            receivers_stage(equation, scene.domain, levels)};
  for (int stored_face = 0; stored_face < face_count; ++stored_face) {
    if (scene.domain.faces[equation.stored.layout.user_face(stored_face)].thickness > 0) {
      LayerStages<Real, Radius> layer(equation, scene, stored_face, levels);
      // Along z the filter comes before the sweep, so that the two lean as one.
      stages.insert(stored_face / 2 == 2 ? stages.begin() : stages.end(), layer.filter());
      stages.push_back(layer.spread());
    }
  }
  return stages;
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
    // The image's second field is that of the traces, sent back as point sources.
    adjoint.factors.insert(adjoint.factors.end(),
                           {domain.density_of(domain.unit_length() * domain.unit_length()), 1});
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
