#include "solvers/heat/parts/steady.hpp"

#include <fmt/format.h>

#include "solvers/cells.hpp"
#include "solvers/heat/parts/checks.hpp"
#include "solvers/heat/parts/outlets.hpp"
#include "solvers/heat/parts/steady_solve.hpp"
#include "solvers/heat/temperatures.hpp"
#include "solvers/heat/voids.hpp"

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

bool is_linear(const Settings& settings) {
  return std::ranges::none_of(settings.laws, &MaterialLaws::varies) &&
         std::ranges::none_of(settings.faces,
                              [](const Face& face) { return face.emissivity.has_value(); });
}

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
  const bool linear = is_linear(settings);
  ClockAndReceivers timing{Clock::counting(linear ? std::max(cap, multigrid::cycle_sweeps) : cap),
                           read_receivers(deck["receivers"], settings.grid)};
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
  return (linear ? linear_solve : nonlinear_solve)(
      {deck, std::move(settings), std::move(timing), reference, std::move(curves), tolerance});
}

}  // namespace spillway::heat
