#include "solvers/wave/wave.hpp"

#include "solvers/wave/accuracy.hpp"
#include "solvers/wave/interpolation.hpp"
#include "solvers/wave/layer_choice.hpp"
#include "solvers/wave/scheme.hpp"

namespace spillway::wave {
namespace {

template <class Real, int Radius>
class Steps final : public Program {
 public:
  Steps(const Scheme<Real, Radius>& scheme, Index begin, std::vector<double> amplitudes)
      : scheme_(scheme), begin_(begin), amplitudes_(std::move(amplitudes)) {}

  void enqueue(Index number, Range planes, KernelQueue& queue) const override {
    scheme_.enqueue(begin_, begin_ + number - 1, planes, queue);
  }

  std::span<const std::byte> signals() const override {
    return std::as_bytes(std::span(amplitudes_));
  }

 private:
  const Scheme<Real, Radius>& scheme_;
  Index begin_;
  std::vector<double> amplitudes_;
};

template <class Real, int Radius>
class Wave final : public Equation {
 public:
  Wave(Settings settings, EquationInfo info, Workload& workload)
      : settings_(std::move(settings)),
        info_(std::move(info)),
        scheme_(settings_, info_.clock.dt, workload) {}

  const EquationInfo& info() const override { return info_; }

  void load_constants(Engine& engine) override {
    settings_.velocity.load<Real>(engine, scheme_.medium(), settings_.domain,
                                  info_.clock.dt / settings_.domain.unit_length());
  }

  void load_initial_state(Engine& engine) override {
    for (const SavedArray& saved : state(0)) {
      engine.clear(saved.array);
    }
  }

  std::vector<SavedArray> state(Index step) const override { return scheme_.state(step); }

  std::unique_ptr<Program> program(const Course& course) override {
    const Range steps = course.steps;
    return std::make_unique<Steps<Real, Radius>>(
        scheme_, steps.begin, Injection::amplitudes(settings_.sources, info_.clock.dt, steps));
  }

  ArrayId field_array(Index step, Index /*stops*/) const override { return scheme_.level(step); }
  std::optional<ArrayId> peak_array() const override { return scheme_.peak(); }

  std::vector<CellWeight> weights_along(int axis, double position) const override {
    return node_weights(settings_.domain, axis, position, Transducer::receiver);
  }

  void tally(ArrayId array, Range planes, Totals* totals, KernelQueue& queue) const override {
    const Selection interior = info_.interior();
    Layout window = layout_of(info_.grid.shape);
    window.pitch = info_.layout.pitch;
    PlaneRing<const Real> values = queue.read<Real>(array, planes);
    values.base += interior[1].first * window.pitch + interior[0].first;
    queue.launch(Tally<Measure<Real>>{
        .edges = {window}, .planes = planes, .values = values, .totals = totals});
  }

  std::vector<double> history_row(const Totals& totals) const override {
    return {totals.min, totals.max,
            std::sqrt(totals.sums[0] / static_cast<double>(info_.grid.cells()))};
  }

 private:
  Settings settings_;
  EquationInfo info_;
  Scheme<Real, Radius> scheme_;
};

template <class Real>
std::unique_ptr<Equation> make_wave(Settings settings, EquationInfo info, Workload& workload) {
  if (settings.radius == 1) {
    return std::make_unique<Wave<Real, 1>>(std::move(settings), std::move(info), workload);
  }
  if (settings.radius == 2) {
    return std::make_unique<Wave<Real, 2>>(std::move(settings), std::move(info), workload);
  }
  return std::make_unique<Wave<Real, 4>>(std::move(settings), std::move(info), workload);
}

}  // namespace

std::unique_ptr<Equation> read_equation(const DeckValue& deck, Workload& workload, Ranks& ranks,
                                        const EarlyCheck& check_early) {
  Settings settings = read_settings(deck, ranks, check_early);
  const double returned = fit_layers(deck, settings);
  Timing timing = read_timing(deck, settings);
  timing.receivers.precision = settings.domain.grid.precision =
      choose_precision(deck["grid"]["precision"], settings, timing.clock.dt);
  filter_wavelets(deck["source"], settings.sources, timing.clock.dt);
  Overview overview = assess_accuracy(deck, settings, timing, returned);
  const Domain& domain = settings.domain;
  EquationInfo info{.field = "pressure",
                    .grid = domain.grid,
                    .layout = layout_of(domain.shape()),
                    .margin = domain.margin(),
                    .clock = timing.clock,
                    .history_columns = {"min", "max", "rms"},
                    .receivers = std::move(timing.receivers),
                    .preview = {.signed_field = true, .z_downwards = true},
                    .adjustable_keys = {"receivers.remove_dispersion"},
                    .overview = std::move(overview)};
  // All that can still be refused is the size of the sources' tables.
  return deck["source"].blame([&] {
    return with_real(info.grid.precision, [&]<class Real>(Real) {
      return make_wave<Real>(std::move(settings), std::move(info), workload);
    });
  });
}

}  // namespace spillway::wave
