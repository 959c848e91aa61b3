#pragma once

#include <limits>

#include "solvers/scheme/stored_grid.hpp"

namespace spillway::wave {

struct Face {
  enum Kind : std::size_t { absorbing, free, rigid };

  static constexpr double usual_attenuation = 14;

  Kind kind = rigid;
  Index thickness = 0;  ///< Nodes of layer outside the model.
  /// In the continuum, the fastest wave returns exp(-attenuation cos(angle)) of itself from the
  /// layer. The usual value makes that 0.1% at 60 degrees.
  double attenuation = usual_attenuation;
};

/// The user's model with the layers around it, on the user's axes.
struct Domain {
  Grid grid;
  std::array<Face, face_count> faces;

  StoredGrid stored() const {
    StoredGrid::Layers layers{};
    std::ranges::transform(faces, layers.begin(), &Face::thickness);
    return StoredGrid(grid, {}, layers);
  }

  Triple<Index> margin() const {
    return {faces[0].thickness, faces[2].thickness, faces[4].thickness};
  }

  Triple<Index> shape() const {
    Triple<Index> nodes = grid.shape;
    for (int face = 0; face < face_count; ++face) {
      nodes[face / 2] += faces[face].thickness;
    }
    return nodes;
  }

  /// Where one of the model's faces lies along its axis.
  double place_of(int face) const {
    return face % 2 == 0 ? grid.origin[face / 2] : grid.far_face(face / 2);
  }

  bool reflects(int face) const {
    return grid.spans(face / 2) && faces[face].kind != Face::absorbing;
  }

  bool on_free_surface(const Triple<double>& position) const {
    for (int face = 0; face < face_count; ++face) {
      const int axis = face / 2;
      const auto end = static_cast<double>(face % 2 == 0 ? 0 : grid.shape[axis] - 1);
      if (faces[face].kind == Face::free &&
          std::abs(grid.index_at(axis, position[axis]) - end) < 1e-3) {
        return true;
      }
    }
    return false;
  }

  /// The finest spacing that the equation uses.
  double unit_length() const {
    double finest = std::numeric_limits<double>::infinity();
    for (int axis = 0; axis < 3; ++axis) {
      finest = grid.spans(axis) ? std::min(finest, grid.spacing[axis]) : finest;
    }
    return finest;
  }

  /// Turns a second difference along an axis into a second derivative, in units of that length.
  double axis_weight(int axis) const {
    const double ratio = grid.spans(axis) ? unit_length() / grid.spacing[axis] : 0;
    return ratio * ratio;
  }
};

}  // namespace spillway::wave
