#pragma once

#include "solvers/propagation/property.hpp"
#include "solvers/wave/fluids.hpp"

// A wave feels the mean density of parts that are too small for it, and their mean compressibility,
// 1 / (density velocity^2), with its loss.
namespace spillway::wave {

/// `parts` are the fractions of the cell that the `fluids` fill.
Fluid mixture_of(const std::vector<Fluid>& fluids, std::span<const double> parts);

struct MixedFields {
  const Property& velocity;
  const Property& density;
  const Property& loss;
  bool is_quality;
};

/// Where the density changes within a cell and some field is averaged, each one's own means would
/// not give those. This then replaces the first three `inputs`, which are those fields on the
/// grid's nodes.
void mix_fields(const MixedFields& fields, const Grid& grid,
                std::vector<std::shared_ptr<Volume>>& inputs);

}  // namespace spillway::wave
