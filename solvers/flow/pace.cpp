#include "solvers/flow/pace.hpp"

#include <algorithm>
#include <cmath>

namespace spillway::flow {

PoreScales PoreScales::from_surface(double surface) {
  const double permeability = 1 / (5 * surface * surface);
  return {0.5 / permeability, permeability};
}

void PoreScales::follow(const PoreScales& shown) {
  constexpr double close = 1.25;
  constexpr double longest_stride = 4;
  const auto follow_one = [](double& own, double target) {
    if (target > close * own || (target > 0 && close * target < own)) {
      own = std::clamp(target, own / longest_stride, own * longest_stride);
    }
  };
  follow_one(friction, shown.friction);
  follow_one(permeability, shown.permeability);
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
