#pragma once

#include "solvers/flow/pace.hpp"
#include "solvers/flow/survey.hpp"
#include "solvers/scheme/stages.hpp"

namespace spillway::flow {

/// Components are those of storage.
struct Fields {
  Triple<FieldId> velocity;
  Triple<FieldId> previous;
  FieldId pressure;
  std::array<FieldId, 2> walls;
  FieldId survey;
};

/// The stages of the solve along one axis. They keep copies of it.
template <class Real>
struct Stages {
  const Equation& equation;
  Fields fields;
  int along;              ///< The storage axis of the drive.
  unsigned driven_faces;  ///< None where it is periodic.

  /// The `paces` may change between passes.
  std::vector<Stage> step(const Paces& paces) const {
    const auto [u, v, w] = fields.velocity;
    const auto [u_before, v_before, w_before] = fields.previous;
    const auto compress = [&paces, per_length = per_length(1)](StageCall& call) {
      return Compress<Real>{
          per_length, static_cast<Real>(paces.now.bulk_viscosity + paces.now.stiffness),
          static_cast<Real>(paces.of_last_iteration(call.steps_done()).bulk_viscosity)};
    };
    const auto accelerate = [&pace = paces.now, forces = forces()](StageCall&) {
      return Accelerate<Real>{forces, static_cast<Real>(pace.gain),
                              static_cast<Real>(pace.momentum)};
    };
    return {general_stage(equation, {fields.pressure, u, v, w, u_before, v_before, w_before},
                          {fields.pressure}, compress),
            general_stage(equation, inputs(), {u_before, v_before, w_before}, accelerate)};
  }

  /// The survey's sums for each plane, and then the flow through lines that lie across the drive.
  std::vector<Stage> measurements() const {
    Stage survey{.writes = {fields.survey},
                 .launch = [*this](StageCall& call) { take_survey(call); },
                 .record_plane_bytes = survey_columns * Index{sizeof(double)}};
    constexpr auto reads = Forces<Real>::reads();
    for (const FieldId field : inputs()) {
      survey.reads.push_back({field, reads[static_cast<int>(survey.reads.size())]});
    }
    return {survey, line_sums_stage(equation.stored.edges(), {fields.velocity[along]}, along == 0,
                                    [](StageCall&) { return OwnValue<Real>{}; })};
  }

  /// `factor` over the spacing; 0 along an axis of one cell.
  Array<Real, 3> per_length(double factor) const {
    Array<Real, 3> values{};
    for (int axis = 0; axis < 3; ++axis) {
      const int own = equation.stored.layout.user_axis[axis];
      values[axis] =
          static_cast<Real>(equation.grid().spans(own) ? factor / equation.grid().spacing[own] : 0);
    }
    return values;
  }

  Forces<Real> forces() const {
    const double finest = equation.grid().finest_spacing();
    Forces<Real> found{per_length(finest), per_length(finest * finest), {}};
    for (Real& weight : found.weights.items) {
      weight *= weight;
    }
    found.drive[along] = static_cast<Real>(finest * finest);
    return found;
  }

  std::vector<FieldId> inputs() const {
    const auto& [velocity, previous, pressure, walls, survey] = fields;
    return {velocity[0], velocity[1], velocity[2], pressure,   walls[0],
            walls[1],    previous[0], previous[1], previous[2]};
  }

  void take_survey(StageCall& call) const {
    const Layout& layout = equation.stored.layout;
    const PlaneRing<double> rows = call.write<double>(fields.survey);
    call.launch(
        Survey<Real>{call.planes(), layout.nx, layout.ny,
                     sweep_reading(call, equation, sweep_grid_of(equation.stored, driven_faces),
                                   inputs(), forces()),
                     rows});
    call.launch(ColumnSums{call.planes(), layout.ny, survey_columns,
                           rows.template as<const double>(), call.record<double>(),
                           survey_columns});
  }
};

}  // namespace spillway::flow
