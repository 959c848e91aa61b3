#pragma once

#include <filesystem>

#include "engine/timeline.hpp"

namespace spillway {

/// Writes a timeline in the Trace Event format, which Perfetto opens, with a track an activity.
void write_trace(const std::filesystem::path& path, const Timeline& timeline);

}  // namespace spillway
