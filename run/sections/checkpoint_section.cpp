#include "run/sections/checkpoint_section.hpp"

#include "run/sections/keys.hpp"
#include "solvers/sections/clock.hpp"

namespace spillway {

CheckpointSettings read_checkpoint(const DeckValue& section) {
  section.allow_only(schema::checkpoint());
  CheckpointSettings settings{.final = static_cast<bool>(section)};
  if (const DeckValue every = section["every"]) {
    settings.every = every.integer(1, max_steps);
  }
  if (const DeckValue interval = section["wall_interval"]) {
    settings.wall_interval = interval.duration();
  }
  if (const DeckValue final = section["final"]) {
    settings.final = final.boolean();
  }
  return settings;
}

}  // namespace spillway
