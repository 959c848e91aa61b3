#include "solvers/heat/parts/transient.hpp"

#include <nlohmann/json.hpp>

#include "solvers/heat/long_steps.hpp"
#include "solvers/heat/parts/checks.hpp"
#include "solvers/heat/parts/parts.hpp"
#include "solvers/heat/parts/stable_range.hpp"
#include "solvers/heat/temperatures.hpp"
#include "solvers/heat/voids.hpp"
#include "solvers/sections/precision.hpp"

namespace spillway::heat {
namespace {

class Transient final : public Parts {
 public:
  /// With a `stable` step of Euler's, it takes long steps.
  Transient(const DeckValue& deck, Settings settings, ClockAndReceivers timing, double reference,
            std::vector<PropertyCurves> curves, std::optional<double> stable)
      : Parts(deck, std::move(settings), std::move(timing), reference, std::move(curves)) {
    if (stable) {
      take_long_steps(deck, *stable);
    }
    check_patterns();
    adjustable_keys = {"heat.temperature_range"};
    history_columns = {"min", "max", "mean", "energy"};
    add_flow_columns();
    history_columns.emplace_back("heat_in");
    phases[0].row = [this](const Readings& readings) {
      const Findings& found = take_readings(readings);
      start_energy_ = readings.steps_done == 0 ? found.energy : start_energy_;
      std::vector<double> row = temperature_columns(found.temperatures);
      row.push_back(found.energy);
      add_flows(row);
      row.push_back(found.heats.total());
      return row;
    };
  }

  std::string progress() const override {
    return nlohmann::json{{saved_energy, start_energy_}}.dump();
  }
  void restore_progress(const std::string& json) override {
    start_energy_ = nlohmann::json::parse(json).at(saved_energy);
  }

  void conclude(FieldStore& store) override {
    Parts::conclude(store);
    // Where nothing comes in, the balance is of the heat that is moved about.
    double moved = 0;
    for (const int label : settings_.solids()) {
      moved += curves_[label].capacity() * static_cast<double>(source_sums_[label].cells) *
               grid().cell_volume() * starting_temperatures(settings_).width() / 4;
    }
    const Findings& found = findings();
    report_->balance = {found.heats, found.energy - start_energy_,
                        found.turnover > 0 ? found.turnover : moved};
  }

 private:
  /// The name is part of the checkpoint's format.
  static constexpr const char* saved_energy = "start_energy";

  /// What all the turns of one step of Euler's, or one Substep, share.
  struct Span {
    DriveRamp ramp;
    std::shared_ptr<const std::vector<formula::Cover>> covers;
  };

  void take_long_steps(const DeckValue& deck, double stable) {
    long_steps_.emplace(settings_, clock, stable);
    if (long_steps_->least_stages() * static_cast<double>(clock.steps) >
        static_cast<double>(max_steps) / 100) {
      deck["time"][deck["time"]["end"] ? "end" : "dt"].refuse(
          "even long steps would take over 1e10 stages; check the units, or solve for the end "
          "state with heat.steady");
    }
    turns = {[this](Index step) { return long_steps_->turns(step); },
             [this](Index step, Index turn) {
               const PartsTurn own = turn_of(step, turn).turn;
               return own.blend != 0 ? std::optional(own.span.length) : std::nullopt;
             },
             long_steps_->mean_turns(), long_steps_->least_turns()};
    if (const std::optional<DeckValue> key = long_steps_->too_quick();
        key && !deck["time"]["dt"].is_resolved()) {
      key->warn(
          "changes too often within a step to be followed, so its means are taken; shorten or "
          "remove time.dt to see the ripple");
    }
  }

  /// This also refuses a formula that fails from the start.
  void check_patterns() const {
    for (const Index step : {Index{0}, clock.steps / 2}) {
      const auto covers = turn_of(step, 0).covers;
      auto cover = covers->begin();
      for (const Pattern* pattern : settings_.patterns()) {
        if (!(pattern->moves() ? *cover++ : pattern->cover({0, 1})).resolved) {
          pattern->key().warn(
              "has detail too fine to integrate over each cell and step, so it is sampled, and may "
              "be out by more than 0.1%; smooth it, or refine the grid");
          return;
        }
      }
    }
  }

  Span span_of(Index step, const std::optional<Substep>& substep) const {
    constexpr std::size_t most_kept = 1024;  // Records look back over a pass.
    const std::pair key(step, substep ? substep->first_turn : 0);
    const std::lock_guard lock(mutex_);
    if (const auto known = spans_.find(key); known != spans_.end()) {
      return known->second;
    }
    std::vector<formula::Cover> covers;
    for (const Pattern* pattern : settings_.patterns()) {
      if (pattern->moves()) {
        covers.push_back(substep ? pattern->cover(substep->span) : pattern->cover(clock, step));
      }
    }
    if (spans_.size() >= most_kept) {
      spans_.erase(spans_.begin());
    }
    return spans_
        .emplace(key, Span{substep ? DriveRamp(settings_, substep->span)
                                   : DriveRamp(DriveValues::over(settings_, clock, step)),
                           std::make_shared<const std::vector<formula::Cover>>(std::move(covers))})
        .first->second;
  }

  /// At a `phase` of its Substep, or else at that of its stage.
  DrivenTurn turn_at(Index step, Index turn, std::optional<double> phase) const {
    if (!long_steps_) {
      const Span span = span_of(step, std::nullopt);
      return {{clock.step(step), step, clock.length(step), 0, clock.length(step)},
              span.ramp.at(0),
              span.covers};
    }
    const auto substeps = long_steps_->substeps(step);
    const auto own = std::ranges::upper_bound(*substeps, turn, {}, &Substep::first_turn) - 1;
    const Index stage = turn - own->first_turn;
    const Span span = span_of(step, *own);
    return {{own->span, step * std::ssize(*substeps) + (own - substeps->begin()), own->gain(stage),
             Substep::momentum(stage), own->weight(stage), stage == 0,
             stage + 1 == own->stages ? own->blend() : 0},
            span.ramp.at(phase.value_or(own->phase(stage))),
            span.covers};
  }

  DrivenTurn turn_of(Index step, Index turn) const override {
    return turn_at(step, turn, std::nullopt);
  }

  DrivenTurn turn_before(Index step) const override {
    return step == 0 ? turn_at(0, 0, 0) : turn_at(step - 1, turns->in_step(step - 1) - 1, 1);
  }

  std::optional<LongSteps> long_steps_;
  double start_energy_ = 0;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<Index, Index>, Span> spans_;  ///< By step and first turn.
};

}  // namespace

std::unique_ptr<Equation> transient_equation(const DeckValue& deck, Settings settings) {
  constexpr double safety = 0.9;
  check_voids(deck, settings);
  const double reference = reference_of(deck, settings, rough_end(deck["time"], settings));
  std::vector<PropertyCurves> curves;
  for (std::size_t label = 0; label < settings.laws.size(); ++label) {
    const Census& start = settings.starts[label];
    curves.emplace_back(settings.laws[label], reference,
                        std::vector{start.mean, start.min, start.max});
  }
  const StableRange range(deck, settings, curves);
  StepLimits limits = range.likely();
  std::optional<double> stable;
  if (settings.method == Method::rkl) {
    stable = safety * limits.stable;
    limits.automatic = deck["time"]["dt"] ? 1 : default_long_step(deck, settings, *stable);
  }
  const double likely = safety * limits.stable;
  limits.stable = stable ? HUGE_VAL : range.stated().stable;
  ClockAndReceivers timing = read_time_and_receivers(deck, settings.grid, limits);
  range.confine(stable.value_or(timing.clock.dt));
  for (const Signal* signal : settings.signals()) {
    // Substeps are as short as the signals need.
    signal->check_resolved(stable && !signal->is_table() ? Clock{} : timing.clock);
  }
  check_surfaces(deck, settings, timing.clock.end);
  recommend_long_steps(deck, settings, timing.clock, likely, 1.7);
  auto heat = std::make_unique<Transient>(deck, std::move(settings), std::move(timing), reference,
                                          std::move(curves), stable);
  if (heat->grid().precision == Precision::float32) {
    const double error = float32_rounding * static_cast<double>(heat->turns_in(heat->clock.steps));
    add_rounding_error(heat->overview,
                       settle_precision(deck["grid"]["precision"], Precision::float32, error),
                       error);
  }
  return heat;
}

}  // namespace spillway::heat
