#pragma once

#include "solvers/wave/velocity.hpp"

namespace spillway::wave {

struct Settings : Scene {
  Velocity velocity;
  bool peak_pressure;
};

Settings read_settings(const DeckValue& deck, Ranks& ranks, const EarlyCheck& check_early);

}  // namespace spillway::wave
