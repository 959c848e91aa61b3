#pragma once

#include "io/formula/centre_check.hpp"
#include "solvers/sections/image.hpp"

// Fields whose formulas are averaged over each cell, where the centres would not do. An `image`
// must outlive them. A resumed run keeps its checkpoint's choice.
namespace spillway {

/// An amount per volume, from a `formula` that stands for a key, which keeps its integral in each
/// of the image's materials. It is averaged unless the centres are within `tolerance` of that. The
/// materials that are `empty`, by label, hold next to nothing; a part among them is filled at its
/// own density instead, if that is uniform.
InputField density_field(const DeckValue& key, const formula::GridFormula& formula,
                         std::optional<Image>& image, const std::vector<bool>& empty,
                         formula::CentreTolerance tolerance);

/// A level, such as a temperature. It is averaged only if the centres would miss 5% of its
/// departure from the average, as they do that of a thin hot layer, and it is not rough throughout.
InputField read_level(const DeckValue& key, const Grid& grid, std::optional<Image>& image);

/// The same for a `formula` that stands for a key, with `much` in place of the 5%.
InputField level_field(const DeckValue& key, const formula::GridFormula& formula, double much,
                       Image* image = nullptr);

}  // namespace spillway
