#pragma once

#include "core/grid.hpp"
#include "io/deck/deck.hpp"

namespace spillway {

inline constexpr std::array<std::string_view, 6> face_names{"x_min", "x_max", "y_min",
                                                            "y_max", "z_min", "z_max"};

/// What a deck says of one face.
struct FaceEntry {
  std::size_t kind;  ///< A position among the equation's kinds.
  DeckValue table;
};

FaceEntry read_face_entry(const DeckValue& entry, const Schema& face);

/// Reads [boundary], or a table like it, into the six faces x_min, x_max, ... z_max. A face that it
/// leaves out is as in `beneath`. Without that, or on an axis of one cell, it is of the first kind.
/// A kind named "periodic" must be given to both faces of an axis.
std::vector<FaceEntry> read_boundary(const DeckValue& section, const Schema& keys, const Grid& grid,
                                     const std::vector<FaceEntry>& beneath = {});

/// The names of the faces on axes of one cell.
std::vector<std::string_view> unused_faces(const Grid& grid);

/// The axes on which those faces are of the kind named "periodic".
Triple<bool> periodic_axes(const std::vector<FaceEntry>& faces, const Schema& keys);

}  // namespace spillway
