#include "solvers/cahn_hilliard/cahn_hilliard.hpp"

#include "io/field/noisy_volume.hpp"
#include "solvers/cahn_hilliard/rounding.hpp"
#include "solvers/cells.hpp"
#include "solvers/scheme/fused_step.hpp"
#include "solvers/sections/precision.hpp"

namespace spillway::cahn_hilliard {
namespace {

std::vector<double> history_row(const Grid& grid, double middle, const Readings& readings) {
  const Totals totals = readings.totals();
  double cell_size = 1;  // An area in 2D.
  for (int axis = 0; axis < 3; ++axis) {
    cell_size *= grid.spans(axis) ? grid.spacing[axis] : 1;
  }
  const auto cells = static_cast<double>(grid.cells());
  const double mean = middle + totals.sums[0] / cells;
  return {middle + totals.min, middle + totals.max, mean, mean * cells * cell_size,
          totals.sums[1] * cell_size};
}

template <class Real>
void declare(Equation& equation, const Settings& settings) {
  FieldValues initial = settings.initial.values();
  initial.volume = std::make_shared<NoisyVolume>(initial.volume, settings.noise, settings.seed);
  const FieldId concentration = equation.add_field({.name = "concentration",
                                                    .unit = "1",
                                                    .values = initial,
                                                    .reference = settings.middle,
                                                    .saved_name = "concentration_rise"});
  const FieldId potential =
      equation.add_field({.name = "chemical_potential", .lifetime = Lifetime::temporary});

  const Edges edges = equation.stored.edges();
  const Triple<double> weights = edges.layout.from_user(inverse_squares(settings.grid));
  const Potential<Real> first{
      {static_cast<Real>(settings.well.barrier), static_cast<Real>(settings.well.half_gap)},
      scaled<Real>(weights, settings.kappa)};
  add_wired_step(
      equation, {concentration, potential},
      [first, weights, mobility = settings.mobility](StageCall& call) {
        const Diffusion<Real> second{scaled<Real>(weights, call.step().length * mobility)};
        return WiredStep<Real>{{first}, {{second}}};
      });

  const Measure<Real> measure{settings.well, scaled<double>(weights, settings.kappa / 2)};
  equation.history_columns = {"min", "max", "mean", "mass", "free_energy"};
  equation.phases[0].measurements = {
      tally_stage(equation.stored, edges, {concentration}, [=](StageCall&) { return measure; })};
  equation.phases[0].row = std::bind_front(history_row, settings.grid, settings.middle);
}

}  // namespace

std::unique_ptr<Equation> read_equation(const EquationInput& input) {
  const DeckValue& deck = input.deck;
  Settings settings = read_settings(deck);
  auto [clock, receivers] = read_time_and_receivers(deck, settings.grid, step_limits(settings));
  Precision& precision = settings.grid.precision;
  const double error = precision == Precision::float32 ? float32_error(settings, clock) : 0;
  precision = settle_precision(deck["grid"]["precision"], precision, error);

  auto equation = std::make_unique<Equation>(StoredGrid(settings.grid, settings.periodic), clock);
  equation->receivers = std::move(receivers);
  FieldRange& initial =
      equation->overview.fields.emplace_back(settings.initial.range("initial", ""));
  initial.min -= settings.noise;
  initial.max += settings.noise;
  add_rounding_error(equation->overview, precision, error);
  with_real(precision, [&]<class Real>(Real) { declare<Real>(*equation, settings); });
  return equation;
}

}  // namespace spillway::cahn_hilliard
