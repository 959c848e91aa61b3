#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

/// Tells Spillway's files from a user's own of the same name. It goes by their contents, which
/// every release has written alike, so that a folder may be copied or moved.
namespace spillway {

/// How a timeline begins.
inline constexpr std::string_view trace_opening = R"({"displayTimeUnit": "ms", "traceEvents": [)";

/// What a run's summary.json says of its folder.
struct EarlierRun {
  bool done = false;
  std::string trace;       ///< A file's name, or empty.
  std::string checkpoint;  ///< Likewise.
};

/// None unless the folder has a summary that Spillway wrote.
std::optional<EarlierRun> earlier_run(const std::filesystem::path& folder);

/// Whether a run wrote this file under this name, which is one of the output's. An empty file
/// counts, since nothing is lost with it.
bool is_own_output(const std::filesystem::path& file);

/// The same for a timeline, of any name.
bool is_own_trace(const std::filesystem::path& file);

}  // namespace spillway
