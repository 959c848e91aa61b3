#include "solvers/flow/pace.hpp"

#include <algorithm>
#include <cmath>

namespace spillway::flow {

PoreScales PoreScales::from_surface(double surface) {
  const double permeability = 1 / (5 * surface * surface);
  return {0.5 / permeability, permeability};
}

void Tuning::follow(const PoreScales& shown, Index iteration) {
  constexpr double close = 1.25;
  constexpr double longest_stride = 4;
  const auto towards = [&](double own, double target) {
    const bool is_far = target > close * own || (target > 0 && close * target < own);
    return is_far ? std::clamp(target, own / longest_stride, own * longest_stride) : own;
  };
  const PoreScales next{towards(pores.friction, shown.friction),
                        towards(pores.permeability, shown.permeability)};
  if (next != pores && iteration >= 2 * changed_at) {
    *this = {next, pores, iteration};
  }
}

Pace::Pace(const PoreScales& pores, double wavenumber, double weights) {
  // The three factors are those that suited scans of an electrode and a felt best.
  const double yield = pores.permeability * wavenumber * wavenumber;  // By Darcy's law.
  const double viscosity = std::max(0.15 / yield, 1.0);
  const double root = std::min(std::sqrt(0.7 * pores.friction / (weights * viscosity)), 0.3);
  momentum = (1 - root) * (1 - root);
  bulk_viscosity = viscosity - 1;
  // With a factor of 1, waves of pressure would never fade.
  stiffness = 0.7 * (1 - momentum) * viscosity;
  gain = 0.98 * (1 + momentum) / (2 * weights * (viscosity + stiffness / 2));
}

}  // namespace spillway::flow
