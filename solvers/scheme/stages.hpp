#pragma once

#include "kernels/line_sums.hpp"
#include "kernels/tally.hpp"
#include "solvers/equation.hpp"

// A stage for each kind of kernel, whose reads are those that its update declares. In each,
// `make(call)` gives the update, with the numbers of the call's step.
namespace spillway {

template <class Make>
using MadeBy = std::invoke_result_t<Make, StageCall&>;

SweepGrid sweep_grid_of(const StoredGrid& stored, unsigned watched_faces);

/// A field as one of the operands of a GeneralSweep.
Operand input_operand(const StageCall& call, const Equation& equation, FieldId field);
Operand output_operand(const StageCall& call, const Equation& equation, FieldId field);

/// A layer in which a stage's update stretches its derivatives; see `Layer`.
template <class Real>
struct StageLayer {
  int stored_face;
  FieldId memory;  ///< Its window is the layer.
  Table<Real> profile;

  Layer<Real> in(StageCall& call, const Equation& equation) const {
    const Window& window = equation.fields()[memory].window.value();
    return {static_cast<int>(window[stored_face / 2].begin),
            static_cast<int>(window[stored_face / 2].end),
            window[0].size(),
            window[0].size() * window[1].size(),
            call.write<Real>(memory),
            call.table(profile)};
  }
};

/// A sweep over a call's planes, with no outputs yet.
template <class Update>
GeneralSweep<Update> sweep_reading(const StageCall& call, const Equation& equation,
                                   const SweepGrid& grid, const std::vector<FieldId>& inputs,
                                   const Update& update) {
  GeneralSweep<Update> sweep{.grid = grid,
                             .first_plane = static_cast<int>(call.planes().begin),
                             .end_plane = static_cast<int>(call.planes().end),
                             .time = call.step().start,
                             .update = update};
  for (int i = 0; i < sweep.inputs.size; ++i) {
    sweep.inputs[i] = input_operand(call, equation, inputs[i]);
  }
  return sweep;
}

/// The general kernel. `inputs` are in the order of the update's `reads()`.
template <class Make>
Stage general_stage(const Equation& equation, const std::vector<FieldId>& inputs,
                    const std::vector<FieldId>& outputs, Make make, unsigned watched_faces = 0,
                    const std::vector<StageLayer<typename MadeBy<Make>::Real>>& layers = {}) {
  using Update = MadeBy<Make>;
  constexpr auto reads = Update::reads();
  equation.check_operands(inputs, reads.items, outputs, Update::outputs,
                          sizeof(typename Update::Real));
  if (watched_faces != 0 && !WatchesFaces<Update>) {
    throw std::logic_error("a stage watches faces, but its update does not");
  }
  Stage stage{.writes = outputs};
  for (int i = 0; i < reads.size; ++i) {
    stage.reads.push_back({inputs[i], reads[i]});
  }
  for (const auto& layer : layers) {
    stage.reads.push_back({layer.memory});
    stage.writes.push_back(layer.memory);
  }
  stage.launch = [=, &equation,
                  grid = sweep_grid_of(equation.stored, watched_faces)](StageCall& call) {
    GeneralSweep<Update> sweep = sweep_reading(call, equation, grid, inputs, make(call));
    for (int i = 0; i < sweep.outputs.size; ++i) {
      sweep.outputs[i] = output_operand(call, equation, outputs[i]);
    }
    if constexpr (GeneralSweep<Update>::filters > 0) {
      for (const auto& layer : layers) {
        sweep.layers.faces[layer.stored_face] = layer.in(call, equation);
      }
    }
    call.launch(sweep);
  };
  return stage;
}

/// The fields of a kernel that sees a star of `values` and of any `labels`, and `inputs` at the
/// own cell.
struct StarFields {
  FieldId values;
  std::optional<FieldId> labels;
  std::vector<FieldId> inputs;

  std::vector<FieldRead> reads(int radius) const;

  PlaneRing<const Label> labels_in(const StageCall& call) const {
    return labels ? call.read<Label>(*labels) : PlaneRing<const Label>{};
  }
};

/// Beyond a face that is not periodic there are no planes to update, even where another phase has
/// ghosts.
inline Range planes_within(const Edges& edges) {
  return edges.periodic[2] ? all_planes : edges.layout.planes();
}

template <class Update>
Sweep<Update> sweep_of(const StageCall& call, const Edges& edges, const StarFields& fields,
                       FieldId result, const Update& update) {
  using Real = typename Update::Real;
  Sweep<Update> sweep{.edges = edges,
                      .planes = call.planes(),
                      .values = call.read<Real>(fields.values),
                      .labels = fields.labels_in(call),
                      .result = call.write<Real>(result),
                      .update = update};
  for (int i = 0; i < Update::inputs; ++i) {
    sweep.inputs[i] = call.read<Real>(fields.inputs.at(i));
  }
  return sweep;
}

/// The tuned kernel for one field and a star.
template <class Make>
Stage sweep_stage(const Edges& edges, const StarFields& fields, FieldId result, Make make) {
  const auto launch = [=](StageCall& call) {
    call.launch(sweep_of(call, edges, fields, result, make(call)));
  };
  return {fields.reads(MadeBy<Make>::radius), {result}, launch, planes_within(edges)};
}

/// A measurement of the grid's own cells, for `Readings::totals`. A measure that sees neighbours
/// needs a grid with no layers.
template <class Make>
Stage tally_stage(const StoredGrid& stored, Edges edges, const StarFields& fields, Make make) {
  using Measure = MadeBy<Make>;
  const Selection interior = stored.interior();
  const Index corner = interior[1].first * edges.layout.pitch + interior[0].first;
  edges.layout.nx = static_cast<int>(interior[0].count);
  edges.layout.ny = static_cast<int>(interior[1].count);
  int radius = 0;
  if constexpr (SeesNeighbours<Measure>) {
    radius = Measure::radius;
  }
  const auto launch = [=](StageCall& call) {
    Tally<Measure> tally{edges,
                         call.planes(),
                         call.read<typename Measure::Real>(fields.values),
                         fields.labels_in(call),
                         call.record<Totals>(),
                         make(call)};
    tally.values.base += corner;
    tally.labels.base += fields.labels ? corner : 0;
    call.launch(tally);
  };
  return {.reads = fields.reads(radius),
          .launch = launch,
          .planes = {interior[2].first, interior[2].at(interior[2].count)},
          .record_plane_bytes = tally_bands(edges.layout) * Index{sizeof(Totals)}};
}

/// A measurement of an update's sum along each row, or else along each column.
template <class Make>
Stage line_sums_stage(const Edges& edges, const StarFields& fields, bool columns, Make make) {
  using Update = MadeBy<Make>;
  const auto launch = [=](StageCall& call) {
    call.launch(LineSums<Update>{edges, call.planes(), columns,
                                 call.read<typename Update::Real>(fields.values),
                                 fields.labels_in(call), call.record<double>(), make(call)});
  };
  return {
      .reads = fields.reads(Update::radius),
      .launch = launch,
      .record_plane_bytes = (columns ? edges.layout.nx : edges.layout.ny) * Index{sizeof(double)}};
}

/// A measurement of a field's stored values and their squares. It joins the equation's watch for a
/// blow-up, so it must come before measurements of other kinds.
Stage moments_stage(Equation& equation, FieldId field);

}  // namespace spillway
