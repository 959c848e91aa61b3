#include "solvers/relaxation/convergence.hpp"

#include <cmath>
#include <numbers>

#include <nlohmann/json.hpp>

namespace spillway::relaxation {
namespace {

constexpr double highest = 2;  // Gershgorin's bound, which closed pores reach.

/// A cycle's error falls by about this factor in each iteration.
double decay(double lowest) {
  const double root = std::sqrt(lowest / highest);
  return (1 - root) / (1 + root);
}

/// By products alone, which give every machine the same bits.
double power(double base, Index exponent) {
  double result = 1;
  for (; exponent > 0; exponent /= 2, base *= base) {
    result *= exponent % 2 == 1 ? base : 1;
  }
  return result;
}

double log_cosh(double x) {
  return x + std::log((1 + std::exp(-2 * x)) / 2);
}

// The names here and in the Convergence's own are part of the checkpoint's format.
nlohmann::json saved(const Check& check) {
  return {{"iteration", check.iteration},
          {"conductivity", check.answer},
          {"imbalance", check.imbalance},
          {"change", check.change},
          {"residual", check.residual}};
}

Check check_in(const nlohmann::json& json) {
  return {json.at("iteration"), json.at("conductivity"), json.at("imbalance"), json.at("change"),
          json.at("residual")};
}

}  // namespace

void to_json(nlohmann::json& json, const Convergence& convergence) {
  json = {
      {"interval", convergence.interval},          {"lowest", convergence.lowest},
      {"cycle_start", convergence.cycle_start},    {"cycle_residual", convergence.cycle_residual},
      {"scheduled", saved(convergence.scheduled)}, {"latest", saved(convergence.latest)}};
}

void from_json(const nlohmann::json& json, Convergence& convergence) {
  convergence = {json.at("interval"),
                 json.at("lowest"),
                 json.at("cycle_start"),
                 json.at("cycle_residual"),
                 check_in(json.at("scheduled")),
                 check_in(json.at("latest"))};
}

Convergence Convergence::starting(Index length, double open_eigenvalue) {
  constexpr double usual_tortuosity = 2;
  return {.interval = std::max<Index>(length / 5, 16),
          .lowest = std::min(open_eigenvalue / usual_tortuosity, 0.25)};
}

Index Convergence::next_check(Index iteration) const {
  constexpr Index checks_before_thinning = 16;
  return round_up(iteration + 1, thinned(interval, iteration, checks_before_thinning));
}

Acceleration Convergence::acceleration(Index iteration) const {
  const Index done = iteration - cycle_start;
  const double q = decay(lowest);
  const double faded = power(q, 2 * done);
  const double weight = done == 0 ? 1 : (1 + q * q) * (1 + faded) / (1 + faded * q * q);
  return {weight * 2 / (lowest + highest), weight - 1};
}

void Convergence::observe(Check check, double scale, double drift) {
  check.change = std::max(std::abs(check.answer - scheduled.answer), drift) / scale;
  latest = check;
  if (on_schedule(check.iteration)) {
    scheduled = check;
    adapt(check);
  }
}

void Convergence::restart(const Check& check, double new_lowest) {
  constexpr double floor = 1e-18;
  lowest = std::max(new_lowest, floor);
  cycle_start = check.iteration;
  cycle_residual = check.residual;
}

void Convergence::note_swing(const Check& check) {
  // An eigenvalue that lies well within a cycle's range turns by this angle in each iteration.
  const double angle = std::numbers::pi / 2 / static_cast<double>(check.iteration - cycle_start);
  const double eigenvalue = highest * angle * angle / 4;
  if (check.iteration > cycle_start && eigenvalue > 4 * lowest) {
    restart(check, eigenvalue);
  }
}

void Convergence::adapt(const Check& check) {
  constexpr double enough = 0.7;   // Of the promised rate; a new cycle takes time to gather speed.
  constexpr double caution = 0.7;  // Estimates come from above.
  if (cycle_residual == 0) {
    restart(check, lowest);
    return;
  }
  const auto done = static_cast<double>(check.iteration - cycle_start);
  const double promised = log_cosh(-done * std::log(decay(lowest)));
  const double achieved = std::log(cycle_residual / check.residual);
  if (achieved >= enough * promised || achieved <= 0 || promised < 1) {
    return;
  }
  // Solves T(x) = exp(promised - achieved), where T is the cycle's Chebyshev polynomial.
  const double excess = promised - achieved;
  const double angle = (excess + std::log(1 + std::sqrt(1 - std::exp(-2 * excess)))) / done;
  const double half = std::sinh(angle / 2);
  restart(check, caution * (lowest - (highest - lowest) * half * half));
}

}  // namespace spillway::relaxation
