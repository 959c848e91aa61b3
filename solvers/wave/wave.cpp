#include "solvers/wave/wave.hpp"

#include "solvers/propagation/medium_field.hpp"
#include "solvers/propagation/shots.hpp"
#include "solvers/scheme/stages.hpp"
#include "solvers/wave/accuracy.hpp"
#include "solvers/wave/adjoint.hpp"
#include "solvers/wave/initial.hpp"
#include "solvers/wave/interpolation.hpp"
#include "solvers/wave/sound.hpp"
#include "solvers/wave/source_stage.hpp"
#include "solvers/wave/step_stage.hpp"
#include "solvers/wave/wake.hpp"

namespace spillway::wave {
namespace {

class Wave final : public Equation {
 public:
  Wave(Settings settings, Timing timing, bool images)
      : Equation(settings.domain.stored(), timing.clock), settings_(std::move(settings)) {
    if (settings_.relaxation) {
      loss_.emplace(*settings_.relaxation, clock.dt, settings_.domain.unit_length());
    }
    const Levels levels = add_levels();
    if (loss_) {
      loss_->add_to(*this, settings_.medium, levels);
    }
    with_real(grid().precision, [&]<class Real>(Real) {
      add_stage(with_radius(settings_.radius, [&](auto radius) {
        return levels.density
                   ? StepParts<Real, radius, true>(*this, settings_, levels).stage(*this)
                   : StepParts<Real, radius, false>(*this, settings_, levels).stage(*this);
      }));
      if (settings_.initial) {
        add_first_step<Real>(levels);
      }
    });
    if (!settings_.sources.points.empty()) {
      add_stage(source_stage(*this, settings_, levels));
    }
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
    if (stored.has_layers) {
      receivers.layer_speed = settings_.layer_speed();
    }
    if (settings_.given) {
      add_adjoint(*this, settings_, levels, images);
    }
    sound = sound_of(settings_, levels, loss_);
    show_model(levels);
    adjustable_keys = {"receivers.remove_dispersion"};
  }

  PointWeights weights_at(FieldId /*field*/, const Triple<double>& position) const override {
    return node_weights(settings_.domain, position, Transducer::receiver);
  }

 private:
  Levels add_levels() {
    const Medium& medium = settings_.medium;
    const auto constant = [&](const char* name, const char* unit, const DeckValue& key,
                              auto value) {
      return add_field(
          propagation::medium_field(name, key, medium.fluids.volume_of(value), stored, unit));
    };
    const std::optional<FieldValues> start =
        settings_.initial ? std::optional(within_faces(*settings_.initial, settings_.domain))
                          : std::nullopt;
    const auto squared_speed = [this, scale = clock.dt /
                                              settings_.domain.unit_length()](const Fluid& fluid) {
      const double courant = fluid.law.velocity * scale;
      return loss_ ? loss_->squared_speed(fluid) : courant * courant;
    };
    Levels levels{
        add_field({.name = "pressure", .unit = "Pa", .values = start, .about_zero = true}),
        add_field({.name = "previous_pressure", .shown = Shown::never, .values = start}),
        constant("velocity", "m/s", medium.velocity_key, squared_speed)};
    if (settings_.is_dense()) {
      levels.density = constant("density", "kg/m^3", *medium.density_key,
                                [least = settings_.ranges.density.low](const Fluid& fluid) {
                                  return fluid.density / least;
                                });
    }
    if (settings_.given) {
      levels.before =
          add_field({.name = "before", .lifetime = Lifetime::view, .lies_in = levels.next});
    }
    return levels;
  }

  template <class Real>
  void add_first_step(const Levels& levels) {
    const auto launch = [levels, &layout = stored.layout](StageCall& call) {
      if (call.steps().begin == 0) {
        call.launch(HalveStep<Real>{{layout.nx, layout.ny, call.planes()},
                                    layout.pitch,
                                    call.read<Real>(levels.now),
                                    call.write<Real>(levels.next)});
      }
    };
    add_stage({.reads = {{levels.now}, {levels.next}},
               .writes = {levels.next},
               .launch = launch,
               .coverage = 0});
  }

  void show_model(const Levels& levels) {
    const Speeds& speeds = settings_.medium.speeds;
    model = {.medium = {levels.medium}, .sources = drawn_sources(settings_), .z_downwards = true};
    model.scan = loss_ ? settings_.medium.scan : std::nullopt;
    if (levels.density && speeds.slowest == speeds.fastest) {
      model.medium = {*levels.density};
      model.medium_value = [least = settings_.ranges.density.low](auto held) {
        return least * held[0];
      };
    } else if (loss_) {
      model.medium.insert(model.medium.end(), loss_->strengths().begin(), loss_->strengths().end());
      model.medium_value = [this](auto held) { return loss_->velocity(held); };
    } else {
      model.medium_value = [scale = clock.dt / settings_.domain.unit_length()](auto held) {
        return std::sqrt(held[0]) / scale;
      };
    }
    if (settings_.medium.image) {
      add_materials(*this, *settings_.medium.image);
    }
  }

  Settings settings_;
  std::optional<Loss> loss_;
};

std::unique_ptr<Equation> shot_of(const DeckValue& deck, Settings settings,
                                  const ShotEdits& edits) {
  if (edits.place) {
    edits.place(settings);
    settings.radiators = read_radiators(deck["source"], settings.sources, settings.domain.grid);
  }
  const double returned = fit_layers_to_wake(deck, settings);
  Timing timing = read_timing(deck, settings, settings.stable_step(), Corrected::if_needed);
  timing.receivers.precision = settings.domain.grid.precision =
      choose_precision(deck["grid"]["precision"], settings, timing.clock.dt);
  filter_wavelets(deck["source"], settings.sources, timing.clock.dt);
  Overview overview = assess_accuracy(deck, settings, timing, returned);
  edits.amend(settings, timing.receivers);
  const DeckValue image = deck["gradient"]["image"];
  const bool images = image && image.boolean();
  // All that can still be refused is the size of the tables of what sends waves.
  return described(deck[settings.given ? "gradient" : "source"].blame([&] {
    return std::make_unique<Wave>(std::move(settings), std::move(timing), images);
  }),
                   std::move(overview));
}

}  // namespace

std::unique_ptr<Equation> read_equation(const EquationInput& input) {
  const Settings settings = read_settings(input.deck, input.ranks, input.check_early);
  return read_shots(input.deck, settings.geometry, std::bind_front(shot_of, input.deck, settings),
                    settings.given);
}

}  // namespace spillway::wave
