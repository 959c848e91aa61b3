#pragma once

#include "solvers/sections/field.hpp"

namespace spillway {

/// The tables of [[material]], in label order. `properties` are the equation's own keys in them.
std::vector<DeckValue> material_tables(const DeckValue& deck, const KeyList& properties);

/// Reads [image] as a field of labels: each voxel's position among the `materials`.
Field read_image(const DeckValue& image, const std::vector<DeckValue>& materials, const Grid& grid);

/// The image's shape with its repeats; none for a formula.
std::optional<Triple<Index>> image_shape(const DeckValue& image);

}  // namespace spillway
