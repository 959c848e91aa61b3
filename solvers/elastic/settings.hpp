#pragma once

#include "solvers/elastic/medium.hpp"
#include "solvers/elastic/node_reader.hpp"
#include "solvers/propagation/geometry.hpp"
#include "solvers/propagation/relaxation.hpp"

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
  std::shared_ptr<const Geometry> geometry;
  std::optional<Relaxation> relaxation;
  double reference_frequency = 0;  ///< 0 for the anchor of that.
  double returned = 0;             ///< By the layers, as a part of the direct wave.

  /// The phase, if any, that derivatives never reach into or out of.
  Matter parted_matter() const { return medium.inventory.has_void ? Matter::empty : Matter::gas; }
  double stable_step() const;
};

Settings read_settings(const EquationInput& input);

/// Fits the layers to P waves, which are the hardest to absorb. A free surface does not cancel
/// them, as it does sound. Returns the most that comes back.
double fit_layers_to_fastest(const DeckValue& deck, Settings& settings);

}  // namespace spillway::elastic
