#include "solvers/maxwell/pole_sets.hpp"

#include <fmt/format.h>

namespace spillway::maxwell {
namespace {

SteppedPole<double> stepped(const Pole& pole, double dt) {
  const double damping = pole.damping * dt;
  if (pole.kind == Pole::debye) {
    const double fading = 2 * damping / (2 + damping);
    return {fading * pole.strength / 2, fading, -fading};
  }
  if (pole.kind == Pole::drude) {
    return {pole.strength * dt * dt / (2 + damping) / 2, 2 * damping / (2 + damping),
            4 / (2 + damping)};
  }
  const double stiffness = std::pow(pole.resonance * dt, 2);
  const double divisor = 2 + damping + stiffness / 2;
  return {pole.strength * stiffness / divisor / 2, (damping + stiffness / 2) / divisor,
          -stiffness / divisor};
}

/// How unlike two poles' rates are, from 0 to 2.
double unlikeness(const Pole& a, const Pole& b) {
  const auto part = [](double x, double y) { return x == y ? 0 : std::abs(x - y) / (x + y); };
  return part(a.damping, b.damping) + part(a.resonance, b.resonance);
}

void warn_if_fast(const Pole& pole, double dt) {
  if (pole.speed() * dt > 2) {
    pole.table.warn(fmt::format(
        "this pole acts within {:.3g} s, and a step takes {:.3g} s. The run stays stable, and "
        "right "
        "at frequencies that the step resolves, where the pole is all but a plain {}; check that "
        "times are in seconds and frequencies in hertz",
        1 / pole.speed(), dt, pole.kind == Pole::drude ? "conductor" : "permittivity"));
  }
}

}  // namespace

std::vector<PoleSet> pole_sets(const std::vector<Material>& materials, double dt) {
  constexpr std::ptrdiff_t enough_of_a_kind = 4;
  std::vector<PoleSet> sets;
  std::vector<const Pole*> firsts;
  for (std::size_t label = 0; label < materials.size(); ++label) {
    for (const Pole& pole : materials[label].poles) {
      warn_if_fast(pole, dt);
      std::size_t nearest = sets.size();
      double least =
          std::ranges::count(sets, pole.kind, &PoleSet::kind) < enough_of_a_kind ? 1e-9 : HUGE_VAL;
      for (std::size_t set = 0; set < sets.size(); ++set) {
        if (sets[set].kind == pole.kind && sets[set].by_label[label].half_drag == 0 &&
            unlikeness(pole, *firsts[set]) < least) {
          least = unlikeness(pole, *firsts[set]);
          nearest = set;
        }
      }
      if (nearest == sets.size()) {
        sets.push_back({pole.kind, std::vector<SteppedPole<double>>(materials.size())});
        firsts.push_back(&pole);
      }
      sets[nearest].by_label[label] = stepped(pole, dt);
    }
  }
  return sets;
}

}  // namespace spillway::maxwell
