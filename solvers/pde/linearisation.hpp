#pragma once

#include "solvers/pde/eigenvalues.hpp"
#include "solvers/pde/faces.hpp"
#include "solvers/pde/sampler.hpp"

namespace spillway::pde {

/// How the rates answer a small wave in each variable, with all coefficients frozen at one cell.
class Linearisation {
 public:
  struct Options {
    const Faces* faces = nullptr;  ///< With these, it is as stiff as the closed ones make it.
    bool is_exact = false;         ///< It leaves out all that is not linear, or changes in time.
  };

  /// What one part takes from another. They are positions among the `parts`.
  struct Link {
    std::size_t to;
    std::size_t from;
    Kind kind;
    int axis;
    double factor;
    std::vector<double> weights;  ///< Of the cells on a line, with the own one in the middle.

    /// What it makes of a wave, over the wave.
    Complex response(double angle) const;
    bool operator==(const Link&) const = default;
  };

  Linearisation(const System& system, Sampler& sampler, const CellIndex& cell,
                const Options& options);

  /// Row i is for the rate of variable i. The wave's phase turns by `angles` from cell to cell, on
  /// a grid that is `finer` by that factor.
  Matrix for_wave(const Triple<double>& angles, double finer = 1) const;
  bool operator==(const Linearisation& other) const { return links_ == other.links_; }

  /// The terms that use variables, which come first among them.
  const std::vector<TermId>& parts() const { return parts_; }
  /// In the order of the parts that they lead to.
  const std::vector<Link>& links() const { return links_; }
  std::size_t place_of(TermId term) const;

 private:
  const System* system_;
  std::vector<TermId> parts_;
  std::vector<Link> links_;
};

/// Whether the differences, and all that is done with them, are linear and do not change in time.
bool has_linear_differences(const System& system);

}  // namespace spillway::pde
