#pragma once

#include "solvers/equation.hpp"
#include "solvers/pde/faces.hpp"

namespace spillway::pde {

/// An equation whose receivers keep the order of its differences, and meet its fixed faces.
class InterpolatedEquation final : public Equation {
 public:
  InterpolatedEquation(const System& system, const Faces& faces, const Clock& run_clock);

  PointWeights weights_at(FieldId field, const Triple<double>& position) const override;
  std::optional<CellProbe> cell_probe(FieldId field, Index receiver) const override;

 private:
  int order_;
  std::array<bool, face_count> closed_{};
  /// In x, y, z and t, by variable and closed face.
  std::map<std::pair<FieldId, int>, Expression> fixed_values_;
};

}  // namespace spillway::pde
