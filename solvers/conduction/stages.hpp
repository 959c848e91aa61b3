#pragma once

#include "solvers/conduction/drive.hpp"
#include "solvers/conduction/update.hpp"
#include "solvers/multigrid/cycles.hpp"
#include "solvers/scheme/stages.hpp"

namespace spillway::conduction {

/// The stages of the solve along one axis. They keep copies of it.
template <class Real>
struct Stages {
  const StoredGrid& stored;
  Drive drive;
  FieldId potential;
  FieldId labels;
  FaceTable<Real> faces;
  double largest;  ///< Of the conductivities.

  template <Materials Count>
  Stage relax(const multigrid::Cycles& cycles) const {
    return sweep_stage(drive.edges, star(), potential, [*this, &cycles](StageCall& call) {
      const Index done = cycles.sweeps_in_cycle(call.steps_done());
      return Relax<Real, Count>{network<Count>(call),
                                static_cast<Real>(multigrid::stretch_of_sweep(done))};
    });
  }

  Stage residual(FieldId field, FieldId result) const {
    return sweep_stage(drive.edges, {field, labels}, result,
                       [*this](StageCall& call) { return Inflow<Real>{network(call)}; });
  }

  Stage write_flux(int component, FieldId result) const {
    return sweep_stage(drive.edges, star(), result,
                       [*this, component](StageCall& call) { return flux(component, call); });
  }

  Stage sum_power() const {
    return tally_stage(stored, drive.edges, star(),
                       [*this](StageCall& call) { return Power<Real>{network(call)}; });
  }

  /// Over the lines that lie across the drive.
  Stage sum_flux() const {
    return line_sums_stage(drive.edges, star(), drive.along == 0,
                           [*this](StageCall& call) { return flux(drive.axis, call); });
  }

  /// Along the next two of the user's axes.
  Stage sum_cross_flux() const {
    return tally_stage(stored, drive.edges, star(), [*this](StageCall& call) {
      return CrossFlux<Real>{flux((drive.axis + 1) % 3, call), flux((drive.axis + 2) % 3, call)};
    });
  }

  StarFields star() const { return {potential, labels}; }

  template <Materials Count = Materials::many>
  Network<Real, Count> network(StageCall& call) const {
    Triple<Real> falls{};
    falls[drive.along] = static_cast<Real>(drive.is_periodic ? 1 / drive.span : 0);
    return {scaled<Real>(drive.weights, 1), falls, static_cast<Real>(drive.weights[drive.along]),
            drive.on_centres, faces.in(call)};
  }

  Flux<Real> flux(int component, StageCall& call) const {
    return {network(call), stored.layout.storage_axis(component),
            static_cast<Real>(largest / stored.grid.spacing[component])};
  }
};

}  // namespace spillway::conduction
