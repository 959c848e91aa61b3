#pragma once

#include "solvers/equation.hpp"
#include "solvers/propagation/given_traces.hpp"

namespace spillway::propagation {

/// What a survey does to a scene on its way to an equation.
struct ShotEdits {
  /// Gives the model one shot's sources and receivers, before anything is fitted to them. A plain
  /// deck has none.
  std::function<void(Scene&)> place;
  /// Follows the choice of the layers, the step and the precision.
  std::function<void(Scene&, Receivers&)> amend;
};

/// Makes an equation from a copy of the model's settings, which have the first shot in place.
using MakeShot = std::function<std::unique_ptr<Equation>(const ShotEdits&)>;

/// Gives an equation the `overview` of its waves, beside the materials that it has found itself.
inline std::unique_ptr<Equation> described(std::unique_ptr<Equation> equation, Overview overview) {
  overview.materials = std::move(equation->overview.materials);
  equation->overview = std::move(overview);
  return equation;
}

/// The equation of a deck's one shot or, with [survey] or [gradient], the one that describes those.
/// Each shot is then fitted as it would be alone, so that it has the same bits.
std::unique_ptr<Equation> read_shots(const DeckValue& deck,
                                     std::shared_ptr<const Geometry> geometry, MakeShot make,
                                     const std::shared_ptr<GivenTraces>& given = nullptr);

}  // namespace spillway::propagation
