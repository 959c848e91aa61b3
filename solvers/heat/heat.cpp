#include "solvers/heat/heat.hpp"

#include <fmt/core.h>

#include "solvers/cells.hpp"
#include "solvers/heat/limits.hpp"
#include "solvers/heat/rounding.hpp"
#include "solvers/heat/steps.hpp"

namespace spillway::heat {
namespace {

Edges edges_of(const Settings& settings, const EquationInfo& info) {
  Edges edges{info.layout, info.layout.from_user(settings.periodic())};
  for (int number = 0; number < face_count; ++number) {
    const Face& face = settings.faces[info.layout.user_face(number)];
    edges.watched_faces |= (face.temperature || face.flux ? 1U : 0U) << number;
  }
  return edges;
}

template <class Real>
class Heat final : public Equation {
 public:
  Heat(Settings settings, EquationInfo info, Workload& workload)
      : settings_(std::move(settings)),
        info_(std::move(info)),
        edges_(edges_of(settings_, info_)),
        places_(settings_, edges_, workload) {
    step_weights<Real>(settings_, info_, 0);  // Refuses a formula that fails from the start.
  }

  const EquationInfo& info() const override { return info_; }

  void load_constants(Engine& engine) override {
    if (places_.labels) {
      settings_.labels->template load<Label>(engine, *places_.labels, info_.layout);
    }
    if (places_.source) {
      settings_.source.load<Real>(engine, *places_.source, info_.layout);
    }
  }

  void load_initial_state(Engine& engine) override {
    settings_.initial.load<Real>(engine, places_.temperature.home, info_.layout, info_.reference);
  }

  std::vector<SavedArray> state(Index /*step*/) const override {
    return {saved_field<Real>("temperature_rise", places_.temperature.home, info_.layout)};
  }

  std::unique_ptr<Program> program(const Course& course) override {
    std::vector<StepWeights<Real>> weights;
    for (Index step = course.steps.begin; step < course.steps.end; ++step) {
      weights.push_back(step_weights<Real>(settings_, info_, step));
    }
    return std::make_unique<Steps<Real>>(places_, edges_, course.stops, std::move(weights));
  }

  ArrayId field_array(Index /*step*/, Index stops) const override {
    return places_.temperature.after(stops);
  }

  std::vector<CellWeight> weights_along(int axis, double position) const override {
    return cell_weights(info_.grid, settings_.periodic(), axis, position);
  }

  void tally(ArrayId array, Range planes, Totals* totals, Stage& stage) const override {
    stage.launch(Tally<Measure<Real>>{.edges = edges_,
                                      .planes = planes,
                                      .values = stage.read<Real>(array, planes),
                                      .labels = places_.labels
                                                    ? stage.read<Label>(*places_.labels, planes)
                                                    : PlaneRing<const Label>{},
                                      .totals = totals,
                                      .measure = {info_.reference, stage.table(places_.capacity)}});
  }

  std::vector<double> history_row(const Totals& totals) const override {
    return {info_.reference + totals.min, info_.reference + totals.max,
            totals.sums[0] / static_cast<double>(info_.grid.cells()),
            totals.sums[1] * info_.grid.cell_volume()};
  }

 private:
  Settings settings_;
  EquationInfo info_;
  Edges edges_;
  Places<Real> places_;
};

}  // namespace

std::unique_ptr<Equation> read_equation(const DeckValue& deck, Workload& workload,
                                        Ranks& /*ranks*/) {
  Settings settings = read_settings(deck);
  const EquationInfo info{
      .field = "temperature",
      .grid = settings.grid,
      .layout = layout_of(settings.grid.shape),
      .clock = read_clock(deck["time"], step_limits(settings), LastStep::shortened),
      .reference = reference_temperature(settings),
      .history_columns = {"min", "max", "mean", "energy"},
      .receivers = {read_receiver_positions(deck["receivers"], settings.grid)}};
  if (const std::optional<double> drift = harmful_rounding(settings, info.clock)) {
    deck["grid"]["precision"].warn(fmt::format(
        "each step changes so little that float32 rounding may add up to {:.0f}% of the "
        "change in temperature; use \"float64\"",
        100 * *drift));
  }
  return with_real(info.grid.precision, [&]<class Real>(Real) -> std::unique_ptr<Equation> {
    return std::make_unique<Heat<Real>>(std::move(settings), info, workload);
  });
}

}  // namespace spillway::heat
