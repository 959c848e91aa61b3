#include "io/output/model_sections.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

namespace spillway {
namespace {

using nlohmann::ordered_json;

/// Labels, or the nearest of the levels from the least value of a medium to its greatest.
struct LevelScale {
  double least = 0;
  double step = 1;

  Index level_of(double value) const {
    return std::isnan(value) ? -1 : std::llround((value - least) / step);
  }
};

LevelScale levels_of(const std::vector<Preview>& views) {
  constexpr double steps = 255;
  if (!views.front().materials.empty()) {
    return {};
  }
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  for (const Preview& view : views) {
    for (const Section& section : view.sections) {
      for (const double value : section.values) {
        least = std::fmin(least, value);
        most = std::fmax(most, value);
      }
    }
  }
  return {least, most > least ? (most - least) / steps : 1};
}

ordered_json describe_section(const Grid& whole, const Section& section, LevelScale scale) {
  std::vector<Index> levels;
  std::vector<Index> lengths;
  for (const double value : section.values) {
    if (const Index level = scale.level_of(value); levels.empty() || level != levels.back()) {
      levels.push_back(level);
      lengths.push_back(0);
    }
    ++lengths.back();
  }
  const Grid grid = selected_grid(whole, section.cells);
  return {{"shape", grid.shape},
          {"first", Triple<double>{grid.centre(0, 0), grid.centre(1, 0), grid.centre(2, 0)}},
          {"spacing", grid.spacing},
          {"levels", levels},
          {"lengths", lengths}};
}

}  // namespace

std::string model_sections(const std::vector<Preview>& views) {
  constexpr Index most_sources = 2000;
  const Preview& whole = views.front();
  const LevelScale scale = levels_of(views);
  ordered_json document{{"spillway_model", 1},
                        {"title", whole.title},
                        {"materials", whole.materials},
                        {"voids", whole.voids},
                        {"least", scale.least},
                        {"step", scale.step},
                        {"sources", ordered_json::array()}};
  const Index sources = std::ssize(whole.sources);
  for (Index i = 0; i < sources; i += ceil_div(sources, most_sources)) {
    document["sources"].push_back(whole.sources[i]);
  }
  for (const Preview& view : views) {
    for (const Section& section : view.sections) {
      document["sections"].push_back(describe_section(view.grid, section, scale));
    }
  }
  return document.dump(-1, ' ', false, ordered_json::error_handler_t::replace) + "\n";
}

}  // namespace spillway
