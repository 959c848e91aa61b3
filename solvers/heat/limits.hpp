#pragma once

#include "solvers/heat/settings.hpp"

namespace spillway::heat {

/// The most that a material conducts along each of the user's axes, and the least heat that it
/// holds.
struct WorstMaterial {
  Triple<double> conductivity;
  double heat_capacity;
};

/// For Euler's method, and any arrangement of the materials.
StepLimits step_limits(const Settings& settings, const std::vector<WorstMaterial>& materials);

/// The same for materials that are as they start, and conduct along all axes as along their best.
StepLimits step_limits(const Settings& settings);

/// Gershgorin's bound on the eigenvalues of a material's cells, times its heat capacity.
double fastest_decay(const Grid& grid, const std::vector<WorstMaterial>& materials,
                     std::size_t label);

}  // namespace spillway::heat
