#pragma once

#include "solvers/maxwell/material.hpp"
#include "solvers/sections/image.hpp"

namespace spillway::maxwell {

/// Any part of a metal would make a whole cell a mirror, so only its thin parts are averaged.
inline bool is_metal(const Matter& matter) {
  return matter.is_perfect_conductor() || matter.conductivity > 1e3;
}

/// Thin materials are averaged into their cells, unless some material has poles.
ThinRule thin_rule(const std::vector<Material>& materials);

/// A property of each cell: its material's or, where a thin one crosses it, the mean of its parts.
std::unique_ptr<Volume> thin_mixture(const Image& image, const std::vector<Material>& materials,
                                     const Property& property, const Grid& grid);

}  // namespace spillway::maxwell
