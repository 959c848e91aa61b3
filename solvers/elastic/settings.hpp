#pragma once

#include "solvers/elastic/medium.hpp"
#include "solvers/elastic/node_reader.hpp"
#include "solvers/propagation/relaxation.hpp"
#include "solvers/propagation/scene.hpp"

namespace spillway::elastic {

/// What a [[source]] has beside its points and wavelet, on the user's axes.
struct Drive {
  DeckValue table;
  Triple<double> force{};
  std::array<Triple<double>, 3> moment_rate{};
};

struct Settings : Scene {
  Medium medium;
  NodeReader nodes;
  std::vector<Drive> drives;  ///< One for each [[source]].
  std::optional<Relaxation> relaxation;
  double reference_frequency = 0;  ///< 0 for the anchor of that.
  double returned = 0;             ///< By the layers, as a part of the direct wave.

  /// The phase, if any, that derivatives never reach into or out of.
  Matter parted_matter() const { return medium.survey.has_void ? Matter::empty : Matter::gas; }
  double stable_step() const;
};

Settings read_settings(const EquationInput& input);

}  // namespace spillway::elastic
