#pragma once

#include <cmath>

#include "solvers/materials.hpp"
#include "solvers/scheme/stage.hpp"

// What cell-centred equations have in common.
namespace spillway {

/// 1 / h^2 on the user's axes; 0 along an axis of one cell.
inline Triple<double> inverse_squares(const Grid& grid) {
  Triple<double> weights{};
  for (int axis = 0; axis < 3; ++axis) {
    weights[axis] = grid.spans(axis) ? 1 / (grid.spacing[axis] * grid.spacing[axis]) : 0;
  }
  return weights;
}

template <class Real>
Triple<Real> scaled(const Triple<double>& weights, double factor) {
  return {static_cast<Real>(weights[0] * factor), static_cast<Real>(weights[1] * factor),
          static_cast<Real>(weights[2] * factor)};
}

/// The conductivity across a face between two materials: their harmonic mean.
inline double face_conductivity(double a, double b) {
  if (a == b) {
    return a;  // Exactly, so that an image of one material gives the bits of a uniform grid.
  }
  return a > 0 && b > 0 ? 2 / (1 / a + 1 / b) : 0;
}

/// Keeps the materials' FaceConductivities among an equation's tables.
template <class Real>
class FaceTable {
 public:
  FaceTable(const std::vector<double>& conductivities, TablePool& tables) {
    const double largest = std::ranges::max(conductivities);
    std::vector<Real> values;
    for (const double own : conductivities) {
      for (const double other : conductivities) {
        const double across = face_conductivity(own, other);
        values.push_back(static_cast<Real>(across > 0 ? across / largest : 0));
      }
    }
    table_ = tables.add(values);
    const auto count = static_cast<int>(conductivities.size());
    const int second = std::min(count - 1, 1);
    faces_ = {nullptr, count, {values[0], values[second], values[second * count + second]}};
  }

  FaceConductivities<Real> in(StageCall& call) const {
    return {call.table(table_), faces_.count, faces_.pair};
  }

 private:
  Table<Real> table_;
  FaceConductivities<Real> faces_{};
};

}  // namespace spillway
