#pragma once

#include <limits>

#include "solvers/scheme/stored_grid.hpp"

namespace spillway::propagation {

inline constexpr Index thinnest_layer = 8;
inline constexpr Index thickest_layer = 1000;

struct Face {
  /// A free face's mirror changes the sign of the main field along it, and a rigid one's keeps it.
  enum Kind : std::size_t { absorbing, free, rigid, periodic };

  static constexpr double usual_attenuation = 14;

  Kind kind = rigid;
  Index thickness = 0;  ///< Nodes of layer outside the model.
  /// In the continuum, the fastest wave returns exp(-attenuation cos(angle)) of itself from the
  /// layer. The usual value makes that 0.1% at 60 degrees.
  double attenuation = usual_attenuation;
  /// At its outer end, the layer also damps every field by this part of its own damping. That is
  /// not matched.
  double sponge = 0;

  /// At a depth from 0 on the model's face to 1.
  double sponge_at(double depth) const { return sponge * depth * depth; }
};

/// The user's model with the layers around it, on the user's axes.
struct Domain {
  Grid grid;
  std::array<Face, face_count> faces;
  Index rim = 0;    ///< The outermost nodes of each layer, which are not updated.
  Index batch = 1;  ///< The shots that lie side by side.

  StoredGrid stored() const {
    StoredGrid::Layers layers{};
    std::ranges::transform(faces, layers.begin(), &Face::thickness);
    return StoredGrid::staggered(grid, {wraps(0), wraps(1), wraps(2)}, layers).for_batch(batch);
  }

  Triple<Index> margin() const {
    return {faces[0].thickness, faces[2].thickness, faces[4].thickness};
  }

  /// The nodes over which a layer's damping grows.
  double damped_nodes(int face) const { return static_cast<double>(faces[face].thickness - rim); }

  bool wraps(int axis) const { return faces[2 * axis].kind == Face::periodic; }

  /// Where one of the model's faces lies along its axis.
  double place_of(int face) const {
    return face % 2 == 0 ? grid.origin[face / 2] : grid.far_face(face / 2);
  }

  bool reflects(int face) const {
    return grid.spans(face / 2) && faces[face].kind != Face::absorbing && !wraps(face / 2);
  }

  bool lies_on(int face, const Triple<double>& position) const {
    return grid.spans(face / 2) &&
           std::abs(position[face / 2] - place_of(face)) < 1e-3 * grid.spacing[face / 2];
  }

  bool on_free_surface(const Triple<double>& position) const {
    return std::ranges::any_of(std::array{0, 1, 2, 3, 4, 5}, [&](int face) {
      return faces[face].kind == Face::free && lies_on(face, position);
    });
  }

  /// The finest spacing that the equation uses.
  double unit_length() const { return grid.finest_spacing(); }

  double coarsest_spacing() const {
    double coarsest = 0;
    for (int axis = 0; axis < 3; ++axis) {
      coarsest = std::max(coarsest, grid.spans(axis) ? grid.spacing[axis] : 0);
    }
    return coarsest;
  }

  /// A point is a delta function: `strength` over a cell's volume, area or length.
  double density_of(double strength) const {
    for (int axis = 0; axis < 3; ++axis) {
      strength /= grid.spans(axis) ? grid.spacing[axis] : 1;
    }
    return strength;
  }

  /// Turns a second difference along an axis into a second derivative, in units of that length.
  double axis_weight(int axis) const {
    const double ratio = grid.spans(axis) ? unit_length() / grid.spacing[axis] : 0;
    return ratio * ratio;
  }
};

}  // namespace spillway::propagation
