#pragma once

#include "solvers/propagation/dispersion.hpp"

namespace spillway::propagation {

inline constexpr double worth_a_warning = 0.05;
inline constexpr double aim_of_advice = 0.01;

/// In the shortest wavelength, along the coarsest axis.
double points_per_wavelength(const Scene& scene);

/// Words the way to a finer spacing.
using Advice = std::function<std::string(double spacing)>;

/// Warns if the grid has too few points for the slowest waves, or costs those `paths` that `error`.
void warn_of_coarse_grid(const DeckValue& deck, const Scene& scene, const std::vector<Path>& paths,
                         double error, const Advice& advice);

/// Warns of receivers that lie within so many `cells` of a source.
void warn_of_receivers_within(const DeckValue& deck, const Scene& scene, double cells);

}  // namespace spillway::propagation
