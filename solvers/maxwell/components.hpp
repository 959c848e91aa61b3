#pragma once

#include "solvers/maxwell/surroundings.hpp"
#include "solvers/propagation/folding.hpp"

namespace spillway::maxwell {

/// One of the six fields, which are an equation's first.
struct Component {
  static constexpr int count = 6;

  bool magnetic;
  int axis;  ///< The user's.

  static Component of(FieldId field) { return {field >= 3, field % 3}; }
  FieldId field() const { return (magnetic ? 3 : 0) + axis; }

  /// E lies on the cells' edges, and H on their faces.
  Triple<bool> on_nodes() const {
    return {(axis == 0) == magnetic, (axis == 1) == magnetic, (axis == 2) == magnetic};
  }

  FieldSpec spec(const Domain& domain, const Layout& layout) const {
    FieldSpec spec{.name = {magnetic ? 'h' : 'e', axis_names[axis]},
                   .unit = magnetic ? "A/m" : "V/m",
                   .about_zero = true,
                   .staggered = layout.from_user(on_nodes()),
                   .ahead = magnetic ? 0.5 : 0};
    for (int stored_face = 0; stored_face < face_count; ++stored_face) {
      // A conductor, like the end of a layer, makes what lies on it 0. A magnetic wall does the
      // opposite.
      const int face = layout.user_face(stored_face);
      const bool odd = on_nodes()[face / 2] != (domain.faces[face].kind == Face::rigid);
      spec.odd_faces |= (odd ? 1U : 0U) << stored_face;
    }
    return spec;
  }

  /// The stored values that stand for a point.
  PointWeights weights(const Equation& equation, const Surroundings& point,
                       Transducer transducer) const {
    PointWeights along = point.weights(on_nodes(), magnetic);
    for (int other = 0; other < 3; ++other) {
      for (CellWeight& part : along[other]) {
        part.cell += equation.stored.margin[other];
      }
      along[other] = folded(along[other], equation.values_along(field(), other), transducer);
    }
    return along;
  }
};

/// The three fields of E or of H, in the order of the storage axes.
inline std::vector<FieldId> stored_components(const Layout& layout, bool magnetic) {
  const FieldId first = Component{magnetic, 0}.field();
  return {first + layout.user_axis[0], first + layout.user_axis[1], first + layout.user_axis[2]};
}

}  // namespace spillway::maxwell
