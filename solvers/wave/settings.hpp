#pragma once

#include "solvers/wave/sources.hpp"
#include "solvers/wave/velocity.hpp"

namespace spillway::wave {

/// A wave problem as the deck states it, on the user's axes and in SI units.
struct Settings {
  int radius;  ///< Half the order.
  Domain domain;
  Sources sources;
  Velocity velocity;
  bool peak_pressure;
};

Settings read_settings(const DeckValue& deck, Ranks& ranks);

}  // namespace spillway::wave
