#include "solvers/cahn_hilliard/cahn_hilliard.hpp"

#include "solvers/cahn_hilliard/noise.hpp"
#include "solvers/cahn_hilliard/rounding.hpp"
#include "solvers/cells.hpp"
#include "solvers/sections/precision.hpp"

namespace spillway::cahn_hilliard {
namespace {

/// Where the engine keeps the two arrays, and what lies beyond their faces.
struct Arrays {
  Edges edges;
  ArrayId concentration;
  ArrayId potential;
};

template <class Real>
Arrays declare(const Settings& settings, const Layout& layout, Workload& workload) {
  const Edges edges{layout, layout.from_user(settings.periodic)};
  const Index plane_bytes = layout.plane_stride() * Index{sizeof(Real)};
  workload.planes = layout.nz;
  workload.periodic = edges.periodic[2];
  workload.stages_per_step = 2;
  workload.closing_stages = 1;
  workload.revisited_plane_bytes = plane_bytes / 2;
  return {edges, workload.add({Role::state, plane_bytes}),
          workload.add({Role::temporary, plane_bytes})};
}

template <class Real>
class Steps final : public Program {
 public:
  Steps(const Settings& settings, const Arrays& arrays, const Clock& clock, Index begin)
      : settings_(settings), arrays_(arrays), clock_(clock), begin_(begin) {}

  void enqueue(Index number, Range planes, KernelQueue& queue) const override {
    const Triple<double> weights = inverse_squares(settings_.grid);
    if (number % 2 == 1) {
      const DoubleWell<Real> well{static_cast<Real>(settings_.well.barrier),
                                  static_cast<Real>(settings_.well.half_gap)};
      queue.launch(Sweep<Potential<Real>>{
          .edges = arrays_.edges,
          .planes = planes,
          .values = queue.read<Real>(arrays_.concentration, planes.widened(1)),
          .result = queue.write<Real>(arrays_.potential, planes),
          .update = {well, scaled<Real>(weights, settings_.kappa)}});
      return;
    }
    const double dt = clock_.length(begin_ + number / 2 - 1);
    queue.launch(
        Sweep<Diffusion<Real>>{.edges = arrays_.edges,
                               .planes = planes,
                               .values = queue.read<Real>(arrays_.potential, planes.widened(1)),
                               .inputs = {queue.read<Real>(arrays_.concentration, planes)},
                               .result = queue.write<Real>(arrays_.concentration, planes),
                               .update = {scaled<Real>(weights, dt * settings_.mobility)}});
  }

 private:
  const Settings& settings_;
  const Arrays& arrays_;
  const Clock& clock_;
  Index begin_;
};

template <class Real>
class CahnHilliard final : public Equation {
 public:
  CahnHilliard(Settings settings, EquationInfo info, Workload& workload)
      : settings_(std::move(settings)),
        info_(std::move(info)),
        arrays_(declare<Real>(settings_, info_.layout, workload)) {}

  const EquationInfo& info() const override { return info_; }
  void load_constants(Engine& /*engine*/) override {}

  void load_initial_state(Engine& engine) override {
    NoisyVolume initial(settings_.initial.volume(), settings_.noise, settings_.seed);
    load_volume<Real>(settings_.initial.key(), initial, engine, arrays_.concentration, info_.layout,
                      info_.reference);
  }

  std::vector<SavedArray> state(Index /*step*/) const override {
    return {saved_field<Real>("concentration_rise", arrays_.concentration, info_.layout)};
  }

  std::unique_ptr<Program> program(const Course& course) override {
    return std::make_unique<Steps<Real>>(settings_, arrays_, info_.clock, course.steps.begin);
  }

  ArrayId field_array(Index /*step*/, Index /*stops*/) const override {
    return arrays_.concentration;
  }

  std::vector<CellWeight> weights_along(int axis, double position) const override {
    return cell_weights(info_.grid, settings_.periodic, axis, position);
  }

  void tally(ArrayId array, Range planes, Totals* totals, KernelQueue& queue) const override {
    const Triple<double> weights = scaled<double>(inverse_squares(info_.grid), settings_.kappa / 2);
    queue.launch(Tally<Measure<Real>>{.edges = arrays_.edges,
                                      .planes = planes,
                                      .values = queue.read<Real>(array, planes.widened(1)),
                                      .totals = totals,
                                      .measure = {settings_.well, weights}});
  }

  std::vector<double> history_row(const Totals& totals) const override {
    const Grid& grid = info_.grid;
    double cell_size = 1;  // An area in 2D.
    for (int axis = 0; axis < 3; ++axis) {
      cell_size *= grid.spans(axis) ? grid.spacing[axis] : 1;
    }
    const auto cells = static_cast<double>(grid.cells());
    const double mean = info_.reference + totals.sums[0] / cells;
    return {info_.reference + totals.min, info_.reference + totals.max, mean,
            mean * cells * cell_size, totals.sums[1] * cell_size};
  }

 private:
  Settings settings_;
  EquationInfo info_;
  Arrays arrays_;
};

}  // namespace

std::unique_ptr<Equation> read_equation(const DeckValue& deck, Workload& workload, Ranks& /*ranks*/,
                                        const EarlyCheck& /*check_early*/) {
  Settings settings = read_settings(deck);
  const Clock clock =
      read_clock(deck["time"], continued(step_limits(settings), deck["time"]), LastStep::shortened);
  Precision& precision = settings.grid.precision;
  const double error = precision == Precision::float32 ? float32_error(settings, clock) : 0;
  precision = settle_precision(deck["grid"]["precision"], precision, error);

  FieldRange initial = settings.initial.range("initial", "");
  initial.min -= settings.noise;
  initial.max += settings.noise;
  EquationInfo info{.field = "concentration",
                    .grid = settings.grid,
                    .layout = layout_of(settings.grid.shape),
                    .clock = clock,
                    .reference = settings.middle,
                    .history_columns = {"min", "max", "mean", "mass", "free_energy"},
                    .receivers = read_receivers(deck["receivers"], settings.grid),
                    .overview = {.fields = {initial}}};
  add_rounding_error(info.overview, precision, error);
  return with_real(info.grid.precision, [&]<class Real>(Real) -> std::unique_ptr<Equation> {
    return std::make_unique<CahnHilliard<Real>>(std::move(settings), info, workload);
  });
}

}  // namespace spillway::cahn_hilliard
