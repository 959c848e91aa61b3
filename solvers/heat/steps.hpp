#pragma once

#include "kernels/fused_sweep.hpp"
#include "solvers/cells.hpp"
#include "solvers/heat/weights.hpp"
#include "solvers/one_level.hpp"

namespace spillway::heat {

/// Where the engine keeps a problem's arrays and tables.
template <class Real>
struct Places {
  OneLevel temperature;
  std::optional<ArrayId> labels;
  std::optional<ArrayId> source;
  std::optional<FaceTable<Real>> conductivity;
  Table<Real> inverse_capacity;
  std::array<Real, 2> pair_inverse_capacity{};
  Table<double> capacity;

  Places(const Settings& settings, const Edges& edges, Workload& workload)
      : temperature(workload, edges.layout.plane_stride() * Index{sizeof(Real)}) {
    const Index cells = edges.layout.plane_stride();
    workload.planes = edges.layout.nz;
    workload.periodic = edges.periodic[2];
    if (settings.image) {
      labels = workload.add({Role::read_only, cells * Index{sizeof(Label)}});
    }
    if (!settings.source.uniform()) {
      source = workload.add({Role::read_only, cells * Index{sizeof(Real)}});
    }
    workload.fusable_steps = labels || source ? 1 : most_fused_steps;

    const std::vector<Real> inverses = inverse_capacities<Real>(settings);
    std::vector<double> conductivities;
    std::vector<double> capacities;
    for (const Material& material : settings.materials) {
      conductivities.push_back(material.conductivity);
      capacities.push_back(settings.is_void(capacities.size()) ? 0 : material.heat_capacity);
    }
    conductivity.emplace(conductivities, workload);
    inverse_capacity = workload.tables.add(inverses);
    pair_inverse_capacity = {inverses.front(), inverses.back()};
    capacity = workload.tables.add(capacities);
  }
};

template <class Real>
class Steps final : public FusedProgram {
 public:
  /// With `weights` for each step from the first of `stops`.
  Steps(const Places<Real>& places, const Edges& edges, std::vector<Index> stops,
        std::vector<StepWeights<Real>> weights)
      : places_(places), edges_(edges), stops_(std::move(stops)), weights_(std::move(weights)) {}

  void enqueue(Index number, Range planes, KernelQueue& queue) const override {
    if (number >= std::ssize(stops_)) {
      places_.temperature.copy_home(planes, queue);
    } else if (const Index steps = stops_[number] - stops_[number - 1]; steps > 1) {
      FusedSweep<Uniform> sweep = fused(number, steps, planes, queue);
      sweep.result = queue.write<Real>(places_.temperature.after(number), planes);
      queue.launch(sweep);
    } else if (!places_.labels) {
      step<Materials::one>(number, planes, queue);
    } else if (places_.capacity.count <= 2) {
      step<Materials::two>(number, planes, queue);
    } else {
      step<Materials::many>(number, planes, queue);
    }
  }

  void sum_within(Index number, Index steps, const TapSums& sums, Range planes,
                  KernelQueue& queue) const override {
    queue.launch(SumTaps<CellsAhead<Uniform>>{sums, {fused(number, steps, planes, queue)}});
  }

 private:
  using Uniform = Update<Real, Materials::one, false>;

  const StepWeights<Real>* weights_of(Index number) const {
    return &weights_[stops_[number - 1] - stops_.front()];
  }

  FusedSweep<Uniform> fused(Index number, Index steps, Range planes, KernelQueue& queue) const {
    FusedSweep<Uniform> sweep{.edges = edges_,
                              .planes = planes,
                              .values = queue.read<Real>(places_.temperature.after(number - 1),
                                                         planes.widened(most_fused_steps)),
                              .steps = static_cast<int>(steps)};
    for (Index i = 0; i < steps; ++i) {
      sweep.updates[i].weights = weights_of(number)[i];
    }
    return sweep;
  }

  template <Materials Count>
  void step(Index number, Range planes, KernelQueue& queue) const {
    places_.source ? sweep<Update<Real, Count, true>>(number, planes, queue)
                   : sweep<Update<Real, Count, false>>(number, planes, queue);
  }

  template <class Kind>
  void sweep(Index number, Range planes, KernelQueue& queue) const {
    Sweep<Kind> work{.edges = edges_, .planes = planes};
    work.update.weights = *weights_of(number);
    work.values = queue.read<Real>(places_.temperature.after(number - 1), planes.widened(1));
    work.result = queue.write<Real>(places_.temperature.after(number), planes);
    if constexpr (Kind::labelled) {
      work.labels = queue.read<Label>(*places_.labels, planes.widened(1));
      work.update.materials = {places_.conductivity->on(queue),
                               queue.table(places_.inverse_capacity),
                               places_.pair_inverse_capacity};
    }
    if constexpr (Kind::inputs > 0) {
      work.inputs[0] = queue.read<Real>(*places_.source, planes);
    }
    queue.launch(work);
  }

  const Places<Real>& places_;
  Edges edges_;
  std::vector<Index> stops_;
  std::vector<StepWeights<Real>> weights_;
};

}  // namespace spillway::heat
