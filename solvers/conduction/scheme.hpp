#pragma once

#include <bit>
#include <numbers>

#include "kernels/line_sums.hpp"
#include "solvers/cells.hpp"
#include "solvers/conduction/convergence.hpp"
#include "solvers/conduction/sample.hpp"
#include "solvers/conduction/update.hpp"

namespace spillway::conduction {

/// A problem's arrays, and the kernels on them. Each takes the user's axis that is being solved.
template <class Real>
class Scheme {
 public:
  Scheme(const Settings& settings, Workload& workload)
      : settings_(settings),
        layout_(layout_of(settings.grid.shape)),
        largest_(std::ranges::max(settings.conductivities)),
        weights_(inverse_squares(settings.grid)),
        conductivity_(settings.conductivities, workload) {
    weights_ = scaled<double>(weights_, 1 / std::ranges::max(weights_));
    const Index plane_bytes = layout_.plane_stride() * Index{sizeof(Real)};
    workload.planes = layout_.nz;
    workload.periodic = layout_.from_user(settings.periodic)[2];
    workload.closing_stages = 1;
    workload.revisited_plane_bytes = plane_bytes;
    labels_ = workload.add({Role::read_only, layout_.plane_stride() * Index{sizeof(Label)}});
    levels_ = {workload.add({Role::state, plane_bytes}), workload.add({Role::state, plane_bytes})};
  }

  ArrayId labels() const { return labels_; }
  ArrayId level(Index step) const { return levels_[step % 2]; }

  /// Sets both levels to the answer for open space. A cluster that does not join the two faces gets
  /// its own answer, a constant, so that it costs no iterations.
  void start(Engine& engine, Sample& sample, int axis) const {
    const int along = stored_axis(settings_.grid, axis);
    const double offset = settings_.on_centres ? 0 : 0.5;
    const double span = settings_.span(axis);
    sample.trace(engine, axis, [&](Range batch, const Sample::VisitRuns& runs) {
      const auto fill = [&](Range planes, std::byte* data) {
        const Index stride = layout_.plane_stride();
        auto* values = reinterpret_cast<Real*>(data);
        parallel_for(planes.size(), planes.size() * stride,
                     [&](Index plane) { std::fill_n(values + plane * stride, stride, Real{0}); });
        runs(planes, [&](Index z, Range cells, unsigned faces) {
          Triple<Index> place{cells.begin % layout_.pitch, cells.begin / layout_.pitch, z};
          for (Index cell = cells.begin; cell < cells.end; ++cell, ++place[0]) {
            values[(z - planes.begin) * stride + cell] =
                std::popcount(faces) > 1
                    ? static_cast<Real>(1 - (static_cast<double>(place[along]) + offset) / span)
                    : Network<Real>::end_value(faces);
          }
        });
      };
      for (const ArrayId array : levels_) {
        engine.load(array, batch, fill);
      }
    });
  }

  void relax(int axis, Index step, Acceleration acceleration, Range planes,
             KernelQueue& queue) const {
    const auto relax_among = [&]<Materials Count>() {
      sweep(axis, step, planes, queue, [&] {
        return Relax<Real, Count>{network<Count>(axis, queue),
                                  static_cast<Real>(acceleration.stretch),
                                  static_cast<Real>(acceleration.momentum)};
      });
    };
    settings_.conductivities.size() <= 2 ? relax_among.template operator()<Materials::two>()
                                         : relax_among.template operator()<Materials::many>();
  }

  /// Overwrites the level before `step`.
  void write_flux(int axis, int component, Index step, Range planes, KernelQueue& queue) const {
    sweep(axis, step, planes, queue, [&] { return flux(axis, component, queue); });
  }

  void tally(int axis, ArrayId array, Range planes, Totals* totals, KernelQueue& queue) const {
    queue.launch(Tally<Measure<Real>>{edges_along(settings_, axis),
                                      planes,
                                      queue.read<Real>(array, planes.widened(1)),
                                      queue.read<Label>(labels_, planes.widened(1)),
                                      totals,
                                      {network(axis, queue)}});
  }

  /// Along lines that lie across the axis.
  void sum_flux(int axis, ArrayId array, Range planes, double* sums, KernelQueue& queue) const {
    queue.launch(LineSums<Flux<Real>>{
        edges_along(settings_, axis), planes, stored_axis(settings_.grid, axis) == 0,
        queue.read<Real>(array, planes.widened(1)), queue.read<Label>(labels_, planes.widened(1)),
        sums, flux(axis, axis, queue)});
  }

  /// From the power in a Tally.
  double effective_conductivity(int axis, double power) const {
    return largest_ * power * settings_.span(axis) / (settings_.section(axis) * weight_of(axis));
  }

  /// The least eigenvalue of a Jacobi sweep in open space.
  double open_eigenvalue(int axis) const {
    const double wavenumber = std::numbers::pi / settings_.span(axis);
    return weight_of(axis) * wavenumber * wavenumber /
           (2 * (weights_[0] + weights_[1] + weights_[2]));
  }

 private:
  double weight_of(int axis) const { return weights_[stored_axis(settings_.grid, axis)]; }

  template <Materials Count = Materials::many>
  Network<Real, Count> network(int axis, KernelQueue& queue) const {
    return {scaled<Real>(weights_, 1), static_cast<Real>(weight_of(axis)), settings_.on_centres,
            conductivity_.on(queue)};
  }

  Flux<Real> flux(int axis, int component, KernelQueue& queue) const {
    return {network(axis, queue), stored_axis(settings_.grid, component),
            static_cast<Real>(largest_ / settings_.grid.spacing[component])};
  }

  template <class MakeUpdate>
  void sweep(int axis, Index step, Range tile, KernelQueue& queue,
             const MakeUpdate& make_update) const {
    const Edges edges = edges_along(settings_, axis);
    // Ghosts that serve the other axes' periodic sides lie beyond this one's ends.
    const Range planes = edges.periodic[2] ? tile : tile.clipped(layout_.planes());
    if (planes.empty()) {
      return;
    }
    Sweep<decltype(make_update())> work{.edges = edges,
                                        .planes = planes,
                                        .values = queue.read<Real>(level(step), planes.widened(1)),
                                        .labels = queue.read<Label>(labels_, planes.widened(1)),
                                        .result = queue.write<Real>(level(step + 1), planes),
                                        .update = make_update()};
    work.inputs.fill(queue.read<Real>(level(step + 1), planes));
    queue.launch(work);
  }

  const Settings& settings_;
  Layout layout_;
  double largest_;
  Triple<double> weights_;
  FaceTable<Real> conductivity_;
  ArrayId labels_ = 0;
  std::array<ArrayId, 2> levels_{};
};

}  // namespace spillway::conduction
