#pragma once

#include <bit>
#include <numbers>

#include "core/parallel.hpp"
#include "kernels/line_sums.hpp"
#include "solvers/cells.hpp"
#include "solvers/conduction/settings.hpp"
#include "solvers/conduction/update.hpp"
#include "solvers/scheme/stages.hpp"

namespace spillway::conduction {

/// The fields that every axis uses in turn.
struct Iterates {
  FieldId potential;
  FieldId previous;
  FieldId labels;
};

/// The stages of the solve along one of the user's axes. They keep copies of it.
template <class Real>
class Solve {
 public:
  Solve(const Settings& settings, int axis, const Iterates& fields, const FaceTable<Real>& faces)
      : settings_(settings),
        axis_(axis),
        along_(settings.stored.layout.storage_axis(axis)),
        edges_(edges_along(settings, axis)),
        fields_(fields),
        faces_(faces),
        largest_(std::ranges::max(settings.conductivities)),
        weights_(edges_.layout.from_user(inverse_squares(settings.stored.grid))) {
    weights_ = scaled<double>(weights_, 1 / std::ranges::max(weights_));
  }

  /// Sets both iterates to the answer for open space. A cluster that does not join the two faces
  /// gets its own answer, a constant, so that it costs no iterations.
  void start(FieldStore& store, Sample& sample) const {
    const double offset = settings_.on_centres ? 0 : 0.5;
    const double span = settings_.span(axis_);
    const Index pitch = edges_.layout.pitch;
    const Index stride = edges_.layout.plane_stride();
    sample.trace(store, axis_, [&](Range batch, const Sample::VisitRuns& runs) {
      const auto fill = [&](Range planes, Real* values) {
        parallel_for(planes.size(), planes.size() * stride,
                     [&](Index plane) { std::fill_n(values + plane * stride, stride, Real{0}); });
        runs(planes, [&](Index z, Range cells, unsigned faces) {
          Triple<Index> place{cells.begin % pitch, cells.begin / pitch, z};
          for (Index cell = cells.begin; cell < cells.end; ++cell, ++place[0]) {
            values[(z - planes.begin) * stride + cell] =
                std::popcount(faces) > 1
                    ? static_cast<Real>(1 - (static_cast<double>(place[along_]) + offset) / span)
                    : Network<Real>::end_value(faces);
          }
        });
      };
      store.load<Real>(fields_.potential, batch, fill);
      store.load<Real>(fields_.previous, batch, fill);
    });
  }

  template <Materials Count>
  Stage relax(const Convergence& convergence) const {
    return sweep_stage(edges_, {fields_.potential, fields_.labels, {fields_.previous}},
                       fields_.previous, [*this, &convergence](StageCall& call) {
                         const Acceleration speed = convergence.acceleration(call.steps_done());
                         return Relax<Real, Count>{network<Count>(call),
                                                   static_cast<Real>(speed.stretch),
                                                   static_cast<Real>(speed.momentum)};
                       });
  }

  Stage write_flux(int component, FieldId result) const {
    return sweep_stage(edges_, star(), result,
                       [*this, component](StageCall& call) { return flux(component, call); });
  }

  /// The power and the residual, and then the flux through lines that lie across the axis.
  std::vector<Stage> measurements() const {
    const auto sum_flux = [*this](StageCall& call) {
      call.launch(LineSums<Flux<Real>>{edges_, call.planes(), along_ == 0,
                                       call.read<Real>(fields_.potential), star().labels_in(call),
                                       call.record<double>(), flux(axis_, call)});
    };
    return {tally_stage(settings_.stored, edges_, star(),
                        [*this](StageCall& call) { return Measure<Real>{network(call)}; }),
            {.reads = star().reads(1),
             .launch = sum_flux,
             .record_plane_bytes = lines() * Index{sizeof(double)}}};
  }

  /// Works out what the phase's measurements show. The answer is the conductivity from the
  /// dissipation, whose error is of second order, and the imbalance its spread with the sections'.
  Check check(const Readings& readings) const {
    const Totals totals = readings.totals();
    const double span = settings_.span(axis_);
    const double conductivity =
        largest_ * totals.sums[0] * span / (settings_.section(axis_) * weights_[along_]);
    const std::span sums = span_of<double>(readings.records[1]);
    std::vector<double> sections(settings_.stored.shape[axis_]);
    for (Index item = 0; item < std::ssize(sums); ++item) {
      sections[along_ == 2 ? item / lines() : item % lines()] += sums[item];
    }
    const double length_per_area =
        span * settings_.stored.grid.spacing[axis_] / settings_.section(axis_);
    const double spread = std::max(std::ranges::max(sections) * length_per_area, conductivity) -
                          std::min(std::ranges::min(sections) * length_per_area, conductivity);
    return {.iteration = readings.steps_done,
            .answer = conductivity,
            .imbalance = spread / conductivity,
            .residual = std::sqrt(totals.sums[1])};
  }

  /// The least eigenvalue of a Jacobi sweep in open space.
  double open_eigenvalue() const {
    const double wavenumber = std::numbers::pi / settings_.span(axis_);
    return weights_[along_] * wavenumber * wavenumber /
           (2 * (weights_[0] + weights_[1] + weights_[2]));
  }

 private:
  StarFields star() const { return {fields_.potential, fields_.labels}; }
  Index lines() const { return along_ == 0 ? edges_.layout.nx : edges_.layout.ny; }

  template <Materials Count = Materials::many>
  Network<Real, Count> network(StageCall& call) const {
    return {scaled<Real>(weights_, 1), static_cast<Real>(weights_[along_]), settings_.on_centres,
            faces_.in(call)};
  }

  Flux<Real> flux(int component, StageCall& call) const {
    return {network(call), edges_.layout.storage_axis(component),
            static_cast<Real>(largest_ / settings_.stored.grid.spacing[component])};
  }

  const Settings& settings_;
  int axis_;
  int along_;  ///< The storage axis that `axis_` lies along.
  Edges edges_;
  Iterates fields_;
  FaceTable<Real> faces_;
  double largest_;
  Triple<double> weights_;
};

}  // namespace spillway::conduction
