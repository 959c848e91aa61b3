#pragma once

#include <memory>

#include "io/deck/deck.hpp"
#include "io/mesh/mesh_rows.hpp"

namespace spillway {

/// Reads a shape's `mesh`. It refuses one that misses the grid.
std::shared_ptr<const MeshRows> read_mesh(const DeckValue& key, const Grid& grid);

}  // namespace spillway
