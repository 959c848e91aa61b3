#pragma once

#include "solvers/propagation/domain.hpp"
#include "solvers/sections/boundary.hpp"
#include "solvers/sections/grid_section.hpp"

namespace spillway::propagation {

/// Reads [grid] as nodes. `outline` is that of the file which it takes after, if there is one.
inline Grid read_node_grid(const DeckValue& deck,
                           std::optional<FileOutline> (*outline)(const DeckValue&)) {
  const Grid grid =
      read_grid(deck["grid"], [&] { return outline(deck); }, {.centring = Centring::node});
  if (grid.cells() == 1) {
    deck["grid"]["shape"].refuse("a wave needs more than one node; make the grid larger");
  }
  return grid;
}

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
