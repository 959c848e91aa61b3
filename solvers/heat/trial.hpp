#pragma once

#include "solvers/heat/settings.hpp"

namespace spillway::heat {

/// A little less than the largest change in temperature before time `end`. It solves the problem by
/// a few implicit steps on small patches, where the change is likely to be greatest, and stops once
/// one shows a change that is `enough`.
double least_change(Settings& settings, double end, const std::function<bool(double)>& enough);

}  // namespace spillway::heat
