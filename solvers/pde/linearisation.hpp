#pragma once

#include "solvers/pde/eigenvalues.hpp"
#include "solvers/pde/faces.hpp"
#include "solvers/pde/sampler.hpp"

namespace spillway::pde {

/// How the rates answer a small wave in each variable, with all coefficients frozen at one cell.
class Linearisation {
 public:
  /// With `faces`, it is as stiff as the closed ones make it.
  Linearisation(const System& system, Sampler& sampler, const CellIndex& cell, const Faces* faces);

  /// Row i is for the rate of variable i. The wave's phase turns by `angles` from cell to cell.
  Matrix for_wave(const Triple<double>& angles) const;
  bool operator==(const Linearisation& other) const { return links_ == other.links_; }
  std::size_t size() const { return links_.size(); }

 private:
  /// What one part takes from another. They are positions among the parts that use variables.
  struct Link {
    std::size_t to;
    std::size_t from;
    Kind kind;
    int axis;
    double factor;

    bool operator==(const Link&) const = default;
  };

  std::size_t place_of(TermId term) const;

  const System* system_;
  std::vector<TermId> parts_;
  std::vector<Link> links_;
};

/// Whether the differences, and all that is done with them, are linear and do not change in time.
bool has_linear_differences(const System& system);

}  // namespace spillway::pde
