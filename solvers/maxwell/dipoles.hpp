#pragma once

#include "solvers/maxwell/media.hpp"
#include "solvers/maxwell/settings.hpp"

namespace spillway::maxwell {

using DielectricOf = std::function<Dielectric<double>(const Matter&)>;

/// Adds the stage that drives E with the electric sources, or H with the magnetic ones, if there
/// are any. It refuses a point inside a perfect conductor. The settings must outlive the stage.
void add_dipoles(Equation& equation, const Settings& settings, bool magnetic,
                 const DielectricOf& dielectric_of);

}  // namespace spillway::maxwell
