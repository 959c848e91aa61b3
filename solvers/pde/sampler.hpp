#pragma once

#include "kernels/values.hpp"
#include "solvers/pde/system.hpp"

namespace spillway::pde {

using CellIndex = Triple<Index>;

/// A few cells that stand for all in estimates: the corners, those with extreme values, and some at
/// random.
std::vector<CellIndex> sample_cells(const System& system);

/// Works out terms on the host from the initial values, to second order. It is for estimates.
class Sampler {
 public:
  /// In float32, it rounds each term that uses a variable.
  explicit Sampler(System& system, Precision precision = Precision::float64)
      : system_(system), precision_(precision) {}

  /// Forgets the values so far. If it is `flat`, all differences are 0.
  void start(double time, bool flat = false);
  double value(TermId id, CellIndex cell);
  /// A difference's diffusivity, as the shortest waves feel it.
  double diffusivity(const Term& flux, const CellIndex& cell);

 private:
  double worked_out(const Term& term, const CellIndex& cell);
  double stored(const Term& term, const CellIndex& cell);
  double beyond_face(const Term& term, const CellIndex& cell, int axis);
  Array<double, 3> line(const Term& difference, int operand, const CellIndex& cell);

  System& system_;
  Precision precision_;
  double time_ = 0;
  bool flat_ = false;
  std::map<std::pair<TermId, CellIndex>, double> values_;
  /// By the term's kind and index, and by y and z.
  std::map<std::tuple<Kind, int, Index, Index>, std::vector<double>> rows_;
  Index row_values_ = 0;
};

}  // namespace spillway::pde
