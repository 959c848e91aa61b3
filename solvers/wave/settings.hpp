#pragma once

#include "solvers/wave/sources.hpp"
#include "solvers/wave/velocity.hpp"

namespace spillway::wave {

/// A wave problem as the deck states it, on the user's axes and in SI units.
struct Settings {
  int radius;  ///< Half the order.
  Domain domain;
  Sources sources;
  Positions receivers;
  std::vector<std::string> receiver_names;
  Velocity velocity;
  bool peak_pressure;
  double layer_frequency = 0;  ///< The layers absorb down to a small part of it.
};

/// Its layers are the usual ones, or as thick as the deck says; see fit_layers.
Settings read_settings(const DeckValue& deck, Ranks& ranks, const EarlyCheck& check_early);

inline constexpr Index thickest_layer = 1000;

}  // namespace spillway::wave
