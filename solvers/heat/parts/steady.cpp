#include "solvers/heat/parts/steady.hpp"

#include <numbers>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "solvers/cells.hpp"
#include "solvers/heat/parts/checks.hpp"
#include "solvers/heat/parts/outlets.hpp"
#include "solvers/heat/parts/parts.hpp"
#include "solvers/heat/temperatures.hpp"
#include "solvers/heat/voids.hpp"
#include "solvers/relaxation/convergence.hpp"

namespace spillway::heat {
namespace {

/// With these heat capacities, a step of one second is a Jacobi sweep, whose eigenvalues lie from 0
/// to 2. They follow a conductivity that varies, so the enthalpy is then Kirchhoff's transform.
std::vector<MaterialLaws> with_sweep_capacities(const Settings& settings) {
  constexpr double margin = 1.25;
  std::vector<MaterialLaws> laws = settings.laws;
  std::vector<WorstMaterial> worst;
  for (const MaterialLaws& own : laws) {
    const auto most = [&](int axis) {
      return own.conductivity[axis].varies() ? 1e100 : own.conductivity[axis].at(0);
    };
    worst.push_back({{most(0), most(1), most(2)}, 1});
  }
  const Triple<double> weights = inverse_squares(settings.grid);
  for (std::size_t label = 0; label < laws.size(); ++label) {
    MaterialLaws& own = laws[label];
    const double blood = settings.blood_conductance(label);
    std::string text =
        fmt::format("{}", std::max(fastest_decay(settings.grid, worst, label) / 2 + blood, 1e-30));
    if (std::ranges::any_of(own.conductivity, &Property::varies)) {
      text = blood > 0 ? fmt::format("{}", blood) : "";
      for (int axis = 0; axis < 3; ++axis) {
        // A contact with a better conductor may double a face's conductance.
        text += fmt::format("+{} * ({})",
                            margin * (settings.solids().size() > 1 ? 4 : 2) * weights[axis],
                            own.conductivity[axis].formula.text());
      }
    }
    own.heat_capacity = {own.table["conductivity"], Expression(text, {"T"})};
  }
  return laws;
}

/// The least eigenvalue of a sweep over one material, from a fixed face to an insulated one.
double open_eigenvalue(const Grid& grid) {
  const Triple<double> weights = inverse_squares(grid);
  double longest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    longest = std::max(longest, grid.spans(axis) ? grid.length(axis) : 0);
  }
  return std::pow(std::numbers::pi / (2 * longest), 2) /
         (2 * (weights[0] + weights[1] + weights[2]));
}

class Steady final : public Parts {
 public:
  Steady(const DeckValue& deck, Settings settings, ClockAndReceivers timing, double reference,
         std::vector<PropertyCurves> curves, double tolerance)
      : Parts(deck, std::move(settings), std::move(timing), reference, std::move(curves)),
        deck_(deck),
        tolerance_(tolerance),
        drives_(DriveValues::over(settings_, {0, 1})),
        convergence_(relaxation::Convergence::starting(std::ranges::max(grid().shape),
                                                       open_eigenvalue(grid()))) {
    constexpr Index per_cell_of_length = 50;
    overview.errors.push_back({"iteration", tolerance, "of the heat that flows, at most"});
    adjustable_keys = {"heat.tolerance", "heat.max_iterations"};
    history_columns = {"min", "max", "mean", "flux_imbalance", "change"};
    add_flow_columns();
    phases[0].row = [this](const Readings& readings) { return judge(readings); };
    phases[0].end = {
        [this](Index done) { return converged() ? done : std::max(done, clock.steps); },
        std::min(per_cell_of_length * std::ranges::max(grid().shape), clock.steps),
        [this](Index done) { return convergence_.next_check(done); },
        [this] { return shortfall(); },
        [&check = convergence_.latest] {
          return check.iteration == 0 ? "" : fmt::format("balanced to {:.1e}", check.imbalance);
        }};
  }

  void examine(FieldStore& store) override {
    Parts::examine(store);
    check_pieces(deck_, settings_, *this, store);
  }

  std::string progress() const override {
    return nlohmann::json{
        {saved_convergence, convergence_}, {saved_scales, scales_}, {saved_net_flow, net_flow_}}
        .dump();
  }

  void restore_progress(const std::string& json) override {
    const nlohmann::json saved = nlohmann::json::parse(json);
    saved.at(saved_convergence).get_to(convergence_);
    saved.at(saved_scales).get_to(scales_);
    saved.at(saved_net_flow).get_to(net_flow_);
  }

  void conclude(FieldStore& store) override {
    Parts::conclude(store);
    report_->solve = {convergence_.latest.iteration, convergence_.latest.imbalance, converged()};
  }

 private:
  // These names are part of the checkpoint's format.
  static constexpr const char* saved_convergence = "convergence";
  static constexpr const char* saved_scales = "scales";
  static constexpr const char* saved_net_flow = "net_flow";

  bool converged() const { return convergence_.meets(tolerance_); }

  bool is_linear() const {
    return std::ranges::none_of(settings_.laws, &MaterialLaws::varies) &&
           std::ranges::none_of(settings_.faces,
                                [](const Face& face) { return face.emissivity.has_value(); });
  }

  DrivenTurn turn_of(Index step, Index /*turn*/) const override {
    const relaxation::Acceleration speed = convergence_.acceleration(step);
    return {{clock.step(step), 0, speed.stretch, speed.momentum}, drives_, no_covers_};
  }

  DrivenTurn turn_before(Index step) const override {
    return {{clock.step(step)}, drives_, no_covers_};
  }

  /// Returns the history's row.
  std::vector<double> judge(const Readings& readings) {
    // A part that only comes to its surroundings' temperature has no flow or range in the end.
    constexpr double of_the_first = 1e-4;
    const Findings& found = take_readings(readings);
    const Totals& temperatures = found.temperatures;
    std::vector<double> row = temperature_columns(temperatures);
    if (readings.steps_done > convergence_.scheduled.iteration) {
      const std::array now{found.survey[turnover_column] / 2,
                           temperatures.max - temperatures.min + std::abs(row[2] - reference_)};
      scales_ = convergence_.scheduled.iteration == 0 ? now : scales_;
      const auto scale = [&](int which) {
        return std::max({now[which], of_the_first * scales_[which], 1e-300});
      };
      // Rounding leaves a little imbalance even where nothing flows.
      const double noise = flow_of_one_degree() * std::abs(row[2]) *
                           (grid().precision == Precision::float32 ? 0 : 1e-16);
      convergence_.observe(
          {.iteration = readings.steps_done,
           .answer = temperatures.min + temperatures.max + row[2] - reference_,
           .imbalance = std::max(found.survey[imbalance_column] - noise, 0.0) / scale(0),
           .residual = std::sqrt(found.survey[squares_column])},
          std::max(scale(1), 1e-6 * std::abs(row[2])), drift(readings, scale(1)));
      const double net = found.flows.total();
      if (convergence_.on_schedule(readings.steps_done) &&
          std::exchange(net_flow_, net) * net < 0 && !is_linear()) {
        convergence_.note_swing(convergence_.scheduled);
      }
    } else {
      convergence_.latest = convergence_.scheduled;
    }
    row.insert(row.end(), {convergence_.latest.imbalance, convergence_.latest.change});
    add_flows(row);
    return row;
  }

  /// How far the fastest cell would go on in as many iterations again. That shows a small piece
  /// that is still far off, and whose flows are lost among the others. Rounding limits float32's
  /// reach. It also shakes cells both ways, by far more than one unit, which is no drift.
  double drift(const Readings& readings, double range) const {
    constexpr Index most_in_float32 = 1000;
    const bool is_coarse = grid().precision == Precision::float32;
    const Totals moves = readings.totals(readings.records.size() - 1);
    const double up = std::max(moves.max, 0.0);
    const double down = std::max(-moves.min, 0.0);
    const double shaking = std::min(2 * std::min(up, down), (is_coarse ? 1e-2 : 1e-11) * range);
    const Index iterations =
        is_coarse ? std::min(readings.steps_done, most_in_float32) : readings.steps_done;
    return std::max(std::max(up, down) - shaking, 0.0) * static_cast<double>(iterations);
  }

  /// Out of every cell at once, in W.
  double flow_of_one_degree() const {
    double flow = 0;
    for (const int label : settings_.solids()) {
      flow += curves_[label].capacity() * static_cast<double>(source_sums_[label].cells) *
              grid().cell_volume();
    }
    return flow;
  }

  std::optional<std::string> shortfall() const {
    if (converged()) {
      return std::nullopt;
    }
    const relaxation::Check& check = convergence_.latest;
    return fmt::format(
        "not steady after {} iterations: the flows balance to {:.2g}, with a last change of "
        "{:.2g}, against a tolerance of {}; "
        "{}raise heat.max_iterations or heat.tolerance",
        check.iteration, check.imbalance, check.change, tolerance_,
        grid().precision == Precision::float32 ? R"(set grid.precision = "float64", or )" : "");
  }

  DeckValue deck_;
  double tolerance_;
  DriveValues drives_;
  std::shared_ptr<const std::vector<formula::Cover>> no_covers_ =
      std::make_shared<const std::vector<formula::Cover>>();
  relaxation::Convergence convergence_;
  double net_flow_ = 0;             ///< At the last check.
  std::array<double, 2> scales_{};  ///< The flow and the range of temperatures at the first check.
};

void refuse_time(const Settings& settings) {
  constexpr const char* problem =
      "a steady solve has no time; give a value without t, or remove heat.steady";
  for (const Signal* signal : settings.signals()) {
    if (signal->varies()) {
      signal->key().refuse(problem);
    }
  }
  for (const Pattern* pattern : settings.patterns()) {
    if (pattern->moves()) {
      pattern->key().refuse(problem);
    }
  }
}

}  // namespace

std::unique_ptr<Equation> steady_equation(const DeckValue& deck, Settings settings) {
  const DeckValue heat = deck["heat"];
  refuse_time(settings);
  check_voids(deck, settings);
  check_outlets(deck, settings);
  check_surfaces(deck, settings, 0);
  const double usual = settings.grid.precision == Precision::float32 ? 1e-3 : 1e-6;
  const double tolerance = heat["tolerance"] ? heat["tolerance"].positive() : usual;
  if (tolerance >= 1) {
    heat["tolerance"].refuse("it is relative; give a fraction such as 1e-4");
  }
  const Index cap =
      heat["max_iterations"]
          ? heat["max_iterations"].integer(1, max_steps)
          : 5000 * std::clamp<Index>(std::ranges::max(settings.grid.shape), 200, 1'000'000);
  if (deck["receivers"]["interval"]) {
    deck["receivers"]["interval"].refuse(
        "a steady solve has no time, and its probes have one sample; remove this");
  }
  ClockAndReceivers timing{Clock::counting(cap), read_receivers(deck["receivers"], settings.grid)};
  const double reference = reference_of(deck, settings, 0);
  const formula::Interval stated = stated_temperatures(settings, 0);
  std::vector<PropertyCurves> curves;
  for (MaterialLaws& laws : with_sweep_capacities(settings)) {
    curves.emplace_back(
        std::move(laws), reference,
        std::vector{settings.starts[curves.size()].mean, stated.middle(), stated.high});
  }
  // The iteration overshoots, and would go astray where a conductivity fades away.
  for (PropertyCurves& own : curves) {
    own.hold_beyond(possible_temperatures(settings, stated, 0));
    own.widen_capacity();
  }
  return std::make_unique<Steady>(deck, std::move(settings), std::move(timing), reference,
                                  std::move(curves), tolerance);
}

}  // namespace spillway::heat
