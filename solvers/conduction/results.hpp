#pragma once

#include "solvers/conduction/convergence.hpp"
#include "solvers/conduction/sample.hpp"

namespace spillway::conduction {

/// How far a run has got: all that it carries from pass to pass, beside the grid.
struct Progress {
  Index part = 0;        ///< A position among the axes to solve.
  Index first_step = 0;  ///< Of that part.
  Triple<Convergence> axes;

  /// For checkpoints.
  std::string text() const;
  static Progress from_text(const std::string& text);
};

/// The summary's `result`, as JSON.
std::string result_json(const Settings& settings, const Sample& sample, const Progress& progress);
std::vector<std::string> result_lines(const Settings& settings, const Sample& sample,
                                      const Progress& progress);

}  // namespace spillway::conduction
