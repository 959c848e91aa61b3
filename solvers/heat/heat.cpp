#include "solvers/heat/heat.hpp"

#include "solvers/cells.hpp"
#include "solvers/heat/limits.hpp"
#include "solvers/heat/overview.hpp"
#include "solvers/heat/probes.hpp"
#include "solvers/heat/rounding.hpp"
#include "solvers/heat/steps.hpp"
#include "solvers/heat/voids.hpp"
#include "solvers/label_counts.hpp"
#include "solvers/sections/precision.hpp"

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
  Heat(const DeckValue& deck, Settings settings, EquationInfo info, Workload& workload)
      : settings_(std::move(settings)),
        info_(std::move(info)),
        edges_(edges_of(settings_, info_)),
        places_(settings_, edges_, workload),
        thermometers_(deck["receivers"], settings_, info_) {
    step_weights<Real>(settings_, info_, 0);  // Refuses a formula that fails from the start.
  }

  const EquationInfo& info() const override { return info_; }

  void load_constants(Engine& engine) override {
    if (places_.labels) {
      settings_.image->labels.template load<Label>(engine, *places_.labels, info_.layout);
    }
    if (settings_.has_void()) {
      LabelCounter counter(info_.layout);
      engine.inspect(*places_.labels, engine.owned(), [&](Range planes, const std::byte* data) {
        counter.add(planes.size(), reinterpret_cast<const Label*>(data));
      });
      const LabelCounts counts = counter.total(engine.ranks());
      for (std::size_t label = 0; label < settings_.materials.size(); ++label) {
        cells_of_matter_ -= settings_.is_void(label) ? counts[label] : 0;
      }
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

  std::optional<CellProbe> cell_probe(Index receiver) const override {
    return thermometers_.probe(receiver);
  }

  std::optional<Voids> voids() const override {
    if (!settings_.has_void()) {
      return std::nullopt;
    }
    Voids found{*places_.labels};
    for (std::size_t label = 0; label < settings_.materials.size(); ++label) {
      found.is_void.push_back(settings_.is_void(label));
    }
    return found;
  }

  void tally(ArrayId array, Range planes, Totals* totals, KernelQueue& queue) const override {
    queue.launch(Tally<Measure<Real>>{.edges = edges_,
                                      .planes = planes,
                                      .values = queue.read<Real>(array, planes),
                                      .labels = places_.labels
                                                    ? queue.read<Label>(*places_.labels, planes)
                                                    : PlaneRing<const Label>{},
                                      .totals = totals,
                                      .measure = {info_.reference, queue.table(places_.capacity)}});
  }

  std::vector<double> history_row(const Totals& totals) const override {
    return {info_.reference + totals.min, info_.reference + totals.max,
            totals.sums[0] / static_cast<double>(cells_of_matter_),
            totals.sums[1] * info_.grid.cell_volume()};
  }

 private:
  Settings settings_;
  EquationInfo info_;
  Edges edges_;
  Places<Real> places_;
  Thermometers thermometers_;
  Index cells_of_matter_ = info_.grid.cells();
};

}  // namespace

std::unique_ptr<Equation> read_equation(const DeckValue& deck, Workload& workload, Ranks& /*ranks*/,
                                        const EarlyCheck& check_early) {
  Settings settings = read_settings(deck, check_early);
  const Clock clock =
      read_clock(deck["time"], continued(step_limits(settings), deck["time"]), LastStep::shortened);
  Receivers receivers = read_receivers(deck["receivers"], settings.grid);
  for (const Signal* signal : settings.signals()) {
    signal->check_resolved(clock);
  }
  check_voids(deck, settings);

  Precision& precision = settings.grid.precision;
  const std::optional<double> earlier = deck[reference_key].earlier();
  const double reference =
      earlier.value_or(precision == Precision::float32 ? float32_reference(settings) : 0);
  const double error =
      precision == Precision::float32 ? float32_error(settings, clock, reference) : 0;
  precision = settle_precision(deck["grid"]["precision"], precision, error);

  EquationInfo info{.field = "temperature",
                    .grid = settings.grid,
                    .layout = layout_of(settings.grid.shape),
                    .clock = clock,
                    .reference = earlier || precision == Precision::float32 ? reference : 0,
                    .history_columns = {"min", "max", "mean", "energy"},
                    .receivers = std::move(receivers),
                    .overview = overview_of(settings, clock)};
  add_rounding_error(info.overview, precision, error);
  return with_real(info.grid.precision, [&]<class Real>(Real) -> std::unique_ptr<Equation> {
    return std::make_unique<Heat<Real>>(deck, std::move(settings), info, workload);
  });
}

}  // namespace spillway::heat
