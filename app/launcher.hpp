#pragma once

#include <optional>

#include "engine/ranks.hpp"
#include "run/resumption.hpp"

namespace spillway {

/// Starts MPI if that is `wanted` or, by default, if a launcher was given this very command.
/// Without a launcher, starting it is slow and fails on some login nodes; and a rank can start it
/// only once, however many runs its script makes.
Ranks start_ranks(std::optional<bool> wanted, const Listener& note);

/// Whether this process or an ancestor is one of several that an MPI launcher started.
bool under_launcher();

}  // namespace spillway
