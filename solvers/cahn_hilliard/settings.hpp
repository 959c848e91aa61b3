#pragma once

#include "solvers/cahn_hilliard/update.hpp"
#include "solvers/sections/clock.hpp"
#include "solvers/sections/input_field.hpp"

namespace spillway::cahn_hilliard {

struct Settings {
  Grid grid;
  Triple<bool> periodic;
  double middle;  ///< The concentration midway between the wells.
  DoubleWell<double> well;
  double kappa;
  double mobility;
  InputField initial;
  double noise;
  Index seed;
};

Settings read_settings(const DeckValue& deck);

/// Within the limit, each step is one of descent, so the free energy cannot rise.
StepLimits step_limits(const Settings& settings);

}  // namespace spillway::cahn_hilliard
