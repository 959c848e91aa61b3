#include "run/trace.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

#include "io/output/ownership.hpp"
#include "io/output/pending_file.hpp"

namespace spillway {

void write_trace(const std::filesystem::path& path, const Timeline& timeline) {
  using nlohmann::json;
  const auto event = [](Activity activity, const char* phase) {
    return json{{"name", name_of(activity)},
                {"ph", phase},
                {"pid", 1},
                {"tid", static_cast<int>(activity) + 1}};
  };
  // One event at a time: a whole document would take many times the memory of its text.
  std::string text(trace_opening);
  for (int track = 0; track < activity_count; ++track) {
    json title = event(static_cast<Activity>(track), "M");
    title["args"] = {{"name", title["name"]}};
    title["name"] = "thread_name";
    text += (track > 0 ? ",\n" : "\n") + title.dump();
  }
  std::array<Index, activity_count> track_ends{};
  for (const Span& span : timeline.spans()) {
    // Perfetto drops slices that partly overlap on a track, as rounded clocks could make them.
    Index& track_end = track_ends[static_cast<int>(span.activity)];
    const Index begin = std::max<Index>(std::llround(span.begin * 1e6), track_end);
    track_end = std::max<Index>(std::llround(span.end * 1e6), begin);
    json slice = event(span.activity, "X");
    slice["ts"] = begin;
    slice["dur"] = track_end - begin;
    if (!span.planes.empty()) {
      slice["args"] = {{"first_plane", span.planes.begin}, {"planes", span.planes.size()}};
    }
    text += ",\n" + slice.dump();
  }
  std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
  write_whole_file(path, text + "\n]}\n");
}

}  // namespace spillway
