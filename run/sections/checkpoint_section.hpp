#pragma once

#include "io/deck/deck.hpp"

namespace spillway {

/// [checkpoint]: those that a run writes without being stopped.
struct CheckpointSettings {
  std::optional<Index> every;
  std::optional<double> wall_interval;
  bool final = false;
};

CheckpointSettings read_checkpoint(const DeckValue& section);

}  // namespace spillway
