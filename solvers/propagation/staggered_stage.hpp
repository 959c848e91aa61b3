#pragma once

#include "kernels/staggered_sweep.hpp"
#include "solvers/propagation/closure.hpp"
#include "solvers/propagation/differences.hpp"
#include "solvers/propagation/stage_layers.hpp"

namespace spillway::propagation {

/// Makes the stages of StaggeredSweeps, whose derivatives are in units of the finest spacing.
template <class Real, int Radius>
class StaggeredStages {
 public:
  /// Tiles keep the planes near a closed face together, but
  /// the ghosts of `several_ranks` may end among them, so every plane must then lean as far as they
  /// read.
  StaggeredStages(Equation& equation, const Scene& scene, std::optional<FieldId> marks,
                  bool several_ranks)
      : equation_(equation), scene_(scene), marks_(marks), columns_(filter_columns(true)) {
    std::ranges::copy(filter_columns(false), std::back_inserter(columns_));
    columns_.push_back(
        {true, [&domain = scene.domain](int face, const LayerRates& rates, double depth) {
           // The three layers at a corner must not take more than all of a field.
           const double part = domain.faces[face].sponge_at(depth) * rates.damping(depth);
           return part / (1 + 3 * part);
         }});
    for (int axis = 0; axis < 3; ++axis) {
      const ClosedLine line(scene.domain, equation.stored.layout.user_axis[axis], Radius);
      add_axis(axis, line);
      const bool is_closed = line.closed[0] || line.closed[1];
      const bool keeps_together = is_closed && axis == 2 && !several_ranks;
      face_planes_ = keeps_together ? closure_depth : 1;
      reach_[axis] = axes_[axis].step * (is_closed && !keeps_together ? closure_radius : Radius);
    }
  }

  /// The `fields` are the update's outputs, the fields that it differences, and so many
  /// `constants`. The layers' memory is named after `name`.
  template <class Update>
  Stage stage(const std::string& name, const std::vector<FieldId>& fields, int constants,
              const Update& update) const {
    const auto layers = add_layers<Real>(equation_, scene_, name, 3, columns_);
    Stage made{.writes = {fields.begin(), fields.begin() + Update::outputs}};
    for (int i = 0; i < Update::fields; ++i) {
      const bool is_constant = i >= Update::fields - constants;
      made.reads.push_back(i < Update::outputs
                               ? FieldRead{fields[i]}
                               : (is_constant
                                      ? FieldRead{fields[i], {{}, {1, 1, 1}, true}}
                                      : FieldRead{fields[i], {reach_, reach_}, face_planes_}));
    }
    if (marks_) {
      made.reads.push_back({*marks_, Reach{reach_, reach_}.of_labels(), face_planes_});
    }
    for (const auto& layer : layers) {
      made.reads.push_back({layer.memory});
      made.writes.push_back(layer.memory);
    }
    const StaggeredSweep<Update, Radius> start{
        .grid = sweep_grid_of(equation_.stored, (1U << face_count) - 1),
        .axes = axes_,
        .update = update};
    made.launch = [=, &equation = equation_, rows = rows_, marks = marks_](StageCall& call) {
      StaggeredSweep<Update, Radius> sweep = start;
      sweep.first_plane = static_cast<int>(call.planes().begin);
      sweep.end_plane = static_cast<int>(call.planes().end);
      for (int axis = 0; axis < 3; ++axis) {
        sweep.axes[axis].rows = call.table(rows[axis]);
      }
      for (int i = 0; i < Update::fields; ++i) {
        sweep.fields[i] =
            (i < Update::outputs ? output_operand : input_operand)(call, equation, fields[i]);
      }
      if (marks) {
        sweep.marks = input_operand(call, equation, *marks);
      }
      for (const auto& layer : layers) {
        sweep.layers.faces[layer.stored_face] = layer.in(call, equation);
      }
      call.launch(sweep);
    };
    return made;
  }

 private:
  void add_axis(int axis, ClosedLine line) {
    constexpr Index most_rows = 4 * closure_depth + 1;
    const Domain& domain = scene_.domain;
    const int user_axis = equation_.stored.layout.user_axis[axis];
    const double scale = std::sqrt(domain.axis_weight(user_axis));
    const auto rim = [&](int end) {
      return domain.faces[2 * user_axis + end].thickness > 0 ? static_cast<int>(domain.rim) : 0;
    };
    const auto count = static_cast<int>(line.nodes);
    StaggeredAxis<Real, Radius>& own = axes_[axis];
    own = {.count = count,
           .first = rim(0),
           .end = count - rim(1),
           .first_plain = static_cast<int>(line.plain().begin),
           .end_plain = static_cast<int>(line.plain().end),
           .step = domain.grid.spans(user_axis) ? 1 : 0};
    std::ranges::copy(weighted<Real, Radius>(differences_of(Radius).staggered, scale),
                      own.weights.items);

    line.nodes = std::min(line.nodes, most_rows);
    own.row_count = static_cast<int>(line.nodes);
    std::vector<AxisRow<Real>> rows(line.nodes);
    for (Index i = 0; i < line.nodes; ++i) {
      for (const int up : {0, 1}) {
        const double inverse = scale / line.length(i, up == 1);
        rows[i].inverse_length[up] = static_cast<Real>(inverse);
        for (Index value = i + up - closure_radius; Real & weight : rows[i].direct[up].items) {
          weight = static_cast<Real>(inverse * line.weight(i, up == 1, value++));
        }
        for (Index other = i + 1 - closure_radius; Real & weight : rows[i].blend[up].items) {
          weight = static_cast<Real>(line.blend(i, up == 1, other++));
        }
      }
    }
    rows_[axis] = equation_.tables.add(rows);
  }

  Equation& equation_;
  const Scene& scene_;
  std::optional<FieldId> marks_;
  std::vector<LayerColumn> columns_;
  Array<StaggeredAxis<Real, Radius>, 3> axes_{};
  Triple<Table<AxisRow<Real>>> rows_;
  Array<int, 3> reach_{};
  Index face_planes_ = 1;
};

}  // namespace spillway::propagation
