#pragma once

#include "solvers/propagation/domain.hpp"
#include "solvers/sections/boundary.hpp"

namespace spillway::propagation {

/// The faces of a grid, from entries whose kinds are in the order of Face::Kind. Their layers have
/// the `usual` thickness, or the deck's; see fit_layers.
inline Domain domain_of(const Grid& grid, const std::vector<FaceEntry>& entries, Index usual) {
  Domain domain{grid};
  for (int number = 0; number < face_count; ++number) {
    const DeckValue& table = entries[number].table;
    Face& face = domain.faces[number];
    face.kind = grid.spans(number / 2) ? static_cast<Face::Kind>(entries[number].kind) : face.kind;
    if (face.kind == Face::absorbing) {
      face.thickness = table.is_table() && table["thickness"]
                           ? table["thickness"].integer(thinnest_layer, thickest_layer)
                           : usual;
    }
  }
  return domain;
}

}  // namespace spillway::propagation
