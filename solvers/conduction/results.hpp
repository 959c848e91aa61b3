#pragma once

#include "solvers/conduction/settings.hpp"

namespace spillway::conduction {

/// How far a run has got: all that it carries from pass to pass, beside the grid.
struct Progress {
  Triple<Convergence> axes;

  /// For checkpoints.
  std::string text() const;
  static Progress from_text(const std::string& text);
};

Answer answer_of(const Settings& settings, const Sample& sample, const Progress& progress);

}  // namespace spillway::conduction
