#include "solvers/heat/parts/steady_solve.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "solvers/heat/temperatures.hpp"

namespace spillway::heat {

// These names, and those below, are part of the checkpoint's format.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stall, least, least_at, excess)

namespace {

constexpr const char* saved_scheduled = "scheduled";
constexpr const char* saved_latest = "latest";
constexpr const char* saved_scales = "scales";
constexpr const char* saved_stall = "stall";

}  // namespace

void Stall::follow(Index iteration, double imbalance) {
  if (imbalance < least / 2) {
    least = imbalance;
    least_at = iteration;
  }
}

bool Stall::has_lasted(Index iteration) const {
  // A solve that is still under way halves its imbalance several times in so long.
  return iteration - least_at >= std::max(least_at / 4, 3 * multigrid::cycle_sweeps);
}

SteadySolve::SteadySolve(SteadyProblem problem)
    : Parts(problem.deck, std::move(problem.settings), std::move(problem.timing), problem.reference,
            std::move(problem.curves)),
      deck_(problem.deck),
      tolerance_(problem.tolerance),
      comes_to_rest_(comes_to_rest(settings_)),
      drives_(DriveValues::over(settings_, {0, 1})) {
  overview.errors.push_back({"iteration", tolerance_, "of the heat that flows, at most"});
  adjustable_keys = {"heat.tolerance", "heat.max_iterations"};
  history_columns = {"min", "max", "mean", "flux_imbalance", "change"};
  add_flow_columns();
  phases[0].row = [this](const Readings& readings) { return judge(readings); };
  phases[0].end = {
      [this](Index done) { return converged() ? done : last_iteration(done); }, 0,
      [this](Index done) { return next_check(done); }, [this] { return shortfall(); },
      [&check = latest_] {
        return check.iteration == 0 ? "" : fmt::format("balanced to {:.1e}", check.imbalance);
      }};
}

std::string SteadySolve::progress() const {
  nlohmann::json json{{saved_convergence, {{saved_scheduled, scheduled_}, {saved_latest, latest_}}},
                      {saved_scales, scales_},
                      {saved_stall, stall_}};
  save_method(json);
  return json.dump();
}

void SteadySolve::restore_progress(const std::string& json) {
  const nlohmann::json saved = nlohmann::json::parse(json);
  saved.at(saved_convergence).at(saved_scheduled).get_to(scheduled_);
  saved.at(saved_convergence).at(saved_latest).get_to(latest_);
  saved.at(saved_scales).get_to(scales_);
  stall_ = saved.value(saved_stall, Stall{});
  restore_method(saved);
}

void SteadySolve::conclude(FieldStore& store) {
  Parts::conclude(store);
  report_->solve = {latest_.iteration, latest_.imbalance, converged()};
  if (converged() && latest_.imbalance > tolerance_) {
    warn_of_rounding();
  }
}

bool SteadySolve::converged() const {
  const bool is_balanced = scheduled_.imbalance <= tolerance_ ||
                           (stall_.excess <= tolerance_ && stall_.has_lasted(scheduled_.iteration));
  return is_balanced && scheduled_.change <= tolerance_;
}

void SteadySolve::warn_of_rounding() const {
  const Findings& found = findings();
  const double flow = found.survey[turnover_column] / 2;
  // The cells' rounding mostly cancels in the flows that are reported.
  if (std::abs(found.flows.total()) > tolerance_ * flow ||
      latest_.imbalance > std::sqrt(tolerance_)) {
    deck_["heat"]["tolerance"].warn(fmt::format(
        "the temperatures meet it, but so little heat flows ({:.2g} W) that rounding may put the "
        "flows out by {:.2g} W; {}",
        flow, found.survey[imbalance_column],
        grid().precision == Precision::float32
            ? R"(set grid.precision = "float64")"
            : "if they matter, start heat.initial at the best conductor's temperature"));
  }
}

DrivenTurn SteadySolve::turn_of(Index step, Index /*turn*/) const {
  const multigrid::Acceleration speed = acceleration(step);
  return {{clock.step(step), 0, speed.stretch, speed.momentum}, drives_, no_covers_};
}

DrivenTurn SteadySolve::turn_before(Index step) const {
  return {{clock.step(step)}, drives_, no_covers_};
}

std::vector<double> SteadySolve::judge(const Readings& readings) {
  std::vector<double> row = temperature_columns(take_readings(readings).temperatures);
  if (readings.steps_done > scheduled_.iteration) {
    observe(readings, row[2]);
  } else {
    latest_ = scheduled_;
  }
  row.insert(row.end(), {latest_.imbalance, latest_.change});
  add_flows(row);
  return row;
}

void SteadySolve::observe(const Readings& readings, double mean) {
  // A part that only comes to its surroundings' temperature has no flow or range in the end.
  constexpr double of_the_first = 1e-4;
  const Findings& found = findings();
  const Totals& temperatures = found.temperatures;
  const std::array now{found.survey[turnover_column] / 2,
                       temperatures.max - temperatures.min + std::abs(mean - reference_)};
  scales_ = scheduled_.iteration == 0 ? now : scales_;
  const auto scale = [&](int which) {
    return std::max({now[which], of_the_first * scales_[which], 1e-300});
  };
  // Rounding leaves a little imbalance even where nothing flows.
  const double digit = grid().precision == Precision::float32 ? 0 : 1e-16;
  const auto noise = [&](double degrees) { return flow_of_one_degree() * degrees * digit; };
  const double imbalance = found.survey[imbalance_column];
  const auto excess = [&](double degrees) {
    return std::max(imbalance - noise(degrees), 0.0) / scale(0);
  };
  // Those allowances would hide the error in a flow that is small but real.
  const bool is_faint =
      !comes_to_rest_ && (now[0] < scale(0) || noise(std::abs(mean)) > 1e-9 * now[0]);
  latest_ = {.iteration = readings.steps_done,
             .answer = temperatures.min + temperatures.max + mean - reference_,
             .imbalance = is_faint ? imbalance / std::max({now[0], imbalance, 1e-300})
                                   : excess(std::abs(mean)),
             .residual = std::sqrt(found.survey[squares_column])};
  latest_.follow(scheduled_, std::max(scale(1), 1e-6 * std::abs(mean)), drift(readings, scale(1)));
  if (next_check(readings.steps_done - 1) == readings.steps_done) {
    scheduled_ = latest_;
    // Cells that come to the reference itself would go on halving their error for ever.
    stall_.follow(latest_.iteration, std::max(imbalance, 1e-20 * scales_[0]));
    stall_.excess = excess(3 * std::max({std::abs(mean), -temperatures.min, temperatures.max}));
    learn(scheduled_);
  }
}

double SteadySolve::flow_of_one_degree() const {
  double flow = 0;
  for (const int label : settings_.solids()) {
    flow += curves_[label].capacity() * static_cast<double>(source_sums_[label].cells) *
            grid().cell_volume();
  }
  return flow;
}

std::optional<std::string> SteadySolve::shortfall() const {
  if (converged()) {
    return std::nullopt;
  }
  return fmt::format(
      "not steady after {} iterations: the flows balance to {:.2g}, with a last change of "
      "{:.2g}, against a tolerance of {}; "
      "{}raise heat.max_iterations or heat.tolerance",
      latest_.iteration, latest_.imbalance, latest_.change, tolerance_,
      grid().precision == Precision::float32 ? R"(set grid.precision = "float64", or )" : "");
}

}  // namespace spillway::heat
