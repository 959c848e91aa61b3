#pragma once

#include "solvers/elastic/settings.hpp"

// Each stage comes before the sweep of its fields, which then holds a face to its condition.
namespace spillway::elastic {

/// The equation's first three fields must be the velocities, along the user's axes.
void add_forces(Equation& equation, const Settings& settings);

/// `stresses` may be followed by memories of them. Those get the same, since what a source adds is
/// no strain, and so does not creep.
void add_moments(Equation& equation, const Settings& settings,
                 const std::vector<FieldId>& stresses);

}  // namespace spillway::elastic
