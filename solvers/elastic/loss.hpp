#pragma once

#include "solvers/elastic/settings.hpp"

namespace spillway::elastic {

/// Fits the medium's loss, if it has any, and allows for the speed that it gives the shortest
/// waves.
std::optional<Relaxation> fit_loss(const DeckValue& section, Settings& settings);

/// What a step of `dt` feels of a rock's moduli, in Pa.
struct Moduli {
  double bulk;
  double shear;
};
Moduli moduli_of(const Rock& rock, const Settings& settings, double dt);

/// Gives the equation the memories of its `stresses`, and the stage that must come before their
/// sweep. Returns the memories, term by term in the order of those.
std::vector<FieldId> add_loss(Equation& equation, const Settings& settings,
                              const std::vector<FieldId>& stresses);

}  // namespace spillway::elastic
