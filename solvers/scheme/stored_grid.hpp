#pragma once

#include <vector>

#include "core/selection.hpp"
#include "kernels/stencil.hpp"

namespace spillway {

/// The user's grid as it lies in memory, with any layers around it. A run makes just one, so all
/// its parts agree on the Layout.
struct StoredGrid {
  /// The cells outside each of the user's faces.
  using Layers = std::array<Index, face_count>;

  explicit StoredGrid(const Grid& user_grid, const Triple<bool>& periodic_axes = {},
                      const Layers& layers = {})
      : StoredGrid(user_grid, periodic_axes, layers, user_grid.centring == Centring::node) {}

  /// For fields on the faces or edges of cells. It stores every node, and so one value more than
  /// there are cells along an axis that is not periodic.
  static StoredGrid staggered(const Grid& user_grid, const Triple<bool>& periodic_axes = {},
                              const Layers& layers = {}) {
    return {user_grid, periodic_axes, layers, true};
  }

  Grid grid;
  Triple<bool> periodic{};  ///< On the user's axes.
  Triple<Index> margin{};   ///< Cells of layer before the grid, on the user's axes.
  Triple<Index> shape{};    ///< Of what is stored, on the user's axes.
  bool has_layers;
  bool has_end_nodes;
  Layout layout;

  /// Whether it has planes of one row, so that shots can lie side by side in more rows.
  bool can_hold_batch() const { return grid.spans(0) && !grid.spans(layout.user_axis[1]); }

  /// The same grid with a row in each plane for each of so many shots. No derivative along that
  /// axis has any weight, so they never meet.
  StoredGrid for_batch(Index shots) const {
    StoredGrid wider = *this;
    if (shots > 1) {
      wider.shape[layout.user_axis[1]] = shots;
      wider.periodic[layout.user_axis[1]] = true;
      wider.layout.ny = static_cast<int>(shots);
    }
    return wider;
  }

  /// The cells that a step updates.
  Index cells() const { return cell_count(shape); }

  /// Where some of the grid's cells are stored, on the storage axes.
  Selection place_of(Selection selected) const {
    for (int axis = 0; axis < 3; ++axis) {
      selected[axis].first += margin[axis];
    }
    return layout.from_user(selected);
  }

  /// The stored cells that are the grid's own.
  Selection interior() const { return place_of(select_all(grid.shape)); }

  Edges edges(unsigned watched_faces = 0) const {
    return {layout, layout.from_user(periodic), watched_faces, has_end_nodes};
  }

 private:
  StoredGrid(const Grid& user_grid, const Triple<bool>& periodic_axes, const Layers& layers,
             bool end_nodes)
      : grid(user_grid), has_layers(layers != Layers{}), has_end_nodes(end_nodes) {
    for (int axis = 0; axis < 3; ++axis) {
      periodic[axis] = periodic_axes[axis] && grid.spans(axis);
      margin[axis] = layers[2 * axis];
      const bool adds_node =
          end_nodes && grid.centring == Centring::cell && grid.spans(axis) && !periodic[axis];
      shape[axis] = grid.shape[axis] + margin[axis] + layers[2 * axis + 1] + (adds_node ? 1 : 0);
    }
    layout = layout_of(shape, grid.swapped);
  }
};

/// A stored cell's part, along one axis, in the value at some position.
struct CellWeight {
  Index cell;
  double weight;
};

/// The stored values that stand for a position, along each of the user's axes.
using PointWeights = Triple<std::vector<CellWeight>>;

}  // namespace spillway
