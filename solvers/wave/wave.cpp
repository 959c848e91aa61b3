#include "solvers/wave/wave.hpp"

#include "solvers/propagation/injection.hpp"
#include "solvers/scheme/stages.hpp"
#include "solvers/wave/accuracy.hpp"
#include "solvers/wave/face_stage.hpp"
#include "solvers/wave/interpolation.hpp"
#include "solvers/wave/wake.hpp"

namespace spillway::wave {
namespace {

class Wave final : public Equation {
 public:
  Wave(Settings settings, Timing timing)
      : Equation(settings.domain.stored(), timing.clock), settings_(std::move(settings)) {
    const double scale = clock.dt / settings_.domain.unit_length();
    const Levels levels{add_field({.name = "pressure", .about_zero = true}),
                        add_field({.name = "previous_pressure", .shown = Shown::never}),
                        add_field({.name = "velocity",
                                   .unit = "m/s",
                                   .lifetime = Lifetime::constant,
                                   .shown = Shown::never,
                                   .values = settings_.velocity.squared(stored, scale)})};
    with_real(grid().precision, [&]<class Real>(Real) {
      settings_.radius == 1   ? add_sweep<Real, 1>(levels)
      : settings_.radius == 2 ? add_sweep<Real, 2>(levels)
                              : add_sweep<Real, 4>(levels);
    });
    add_sources(levels);
    phases[0].swaps = {{levels.now, levels.next}};

    history_columns = {"min", "max", "rms"};
    phases[0].measurements = {moments_stage(*this, levels.now)};
    phases[0].row = [cells = static_cast<double>(grid().cells())](const Readings& readings) {
      const Totals totals = readings.totals();
      return std::vector{totals.min, totals.max, std::sqrt(totals.sums[1] / cells)};
    };
    if (settings_.peak_pressure) {
      statistics = {{.kind = StatisticSpec::peak,
                     .field = levels.now,
                     .name = "pressure",
                     .has_own_file = true}};
    }
    receivers = std::move(timing.receivers);
    model = {.medium = levels.medium,
             .medium_value = [scale](double squared) { return std::sqrt(squared) / scale; },
             .sources = settings_.sources.live_positions(),
             .z_downwards = true};
    adjustable_keys = {"receivers.remove_dispersion"};
  }

  PointWeights weights_at(FieldId /*field*/, const Triple<double>& position) const override {
    return node_weights(settings_.domain, position, Transducer::receiver);
  }

 private:
  /// A sweep that takes every face for rigid, and then a correction for each that is not.
  template <class Real, int Radius>
  void add_sweep(const Levels& levels) {
    Update<Real, Radius> update{};
    for (int axis = 0; axis < 3; ++axis) {
      update.weights[axis] =
          weighted<Real, Radius>(differences_of(Radius).second,
                                 settings_.domain.axis_weight(stored.layout.user_axis[axis]));
    }
    add_stage(sweep_stage(stored.edges(),
                          {.values = levels.now, .inputs = {levels.next, levels.medium}},
                          levels.next, [update](StageCall&) { return update; }));
    for (int face = 0; face < face_count; ++face) {
      face < 2 ? add_face<Real, Radius, true>(face, levels)
               : add_face<Real, Radius, false>(face, levels);
    }
  }

  template <class Real, int Radius, bool AcrossRows>
  void add_face(int face, const Levels& levels) {
    const Face::Kind kind = settings_.domain.faces[stored.layout.user_face(face)].kind;
    if (kind == Face::absorbing) {
      add_stage(face_stage<Real, Radius, AcrossRows, true>(*this, settings_, face, levels));
    } else if (kind == Face::free) {
      add_stage(face_stage<Real, Radius, AcrossRows, false>(*this, settings_, face, levels));
    }
  }

  void add_sources(const Levels& levels) {
    const Domain& domain = settings_.domain;
    const std::vector<SourcePoint>& points = settings_.sources.points;
    Injection injection(*this, {levels.next});
    for (Index point = 0; point < std::ssize(points); ++point) {
      injection.add(point, 0, node_weights(domain, points[point].position, Transducer::source),
                    domain.density_of(domain.unit_length() * domain.unit_length()));
    }
    const auto strength = [this](Index point, Index step) {
      return settings_.sources.strength(point, static_cast<double>(step) * clock.dt);
    };
    add_stage(injection.stage(std::ssize(points), strength, levels.medium));
  }

  Settings settings_;
};

}  // namespace

std::unique_ptr<Equation> read_equation(const EquationInput& input) {
  const DeckValue& deck = input.deck;
  Settings settings = read_settings(deck, input.ranks, input.check_early);
  const double returned = fit_layers_to_wake(deck, settings);
  Timing timing = read_timing(deck, settings);
  timing.receivers.precision = settings.domain.grid.precision =
      choose_precision(deck["grid"]["precision"], settings, timing.clock.dt);
  filter_wavelets(deck["source"], settings.sources, timing.clock.dt);
  Overview overview = assess_accuracy(deck, settings, timing, returned);
  // All that can still be refused is the size of the sources' tables.
  auto wave = deck["source"].blame(
      [&] { return std::make_unique<Wave>(std::move(settings), std::move(timing)); });
  wave->overview = std::move(overview);
  return wave;
}

}  // namespace spillway::wave
