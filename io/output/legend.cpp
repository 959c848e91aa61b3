#include "io/output/legend.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace spillway {
namespace {

constexpr int entry_height = Canvas::letter_height + 8;
constexpr int swatch_size = Canvas::letter_height;
constexpr int gap = 16;

}  // namespace

Colour material_colour(int label) {
  // None is red, green or white, which stand for sources, receivers and void.
  constexpr std::array<Colour, 8> colours{{{140, 180, 220},
                                           {235, 175, 80},
                                           {120, 90, 170},
                                           {110, 110, 110},
                                           {240, 225, 120},
                                           {30, 80, 140},
                                           {150, 105, 70},
                                           {225, 170, 205}}};
  Colour colour = colours[label % colours.size()];
  const int shade = 4 - label / static_cast<int>(colours.size()) % 3;
  for (std::uint8_t& channel : colour) {
    channel = static_cast<std::uint8_t>(channel * shade / 4);
  }
  return colour;
}

void draw_marker(Canvas& canvas, int x, int y, Marker marker) {
  constexpr Colour receiver_colour{20, 200, 60};
  constexpr int radius = 6;
  for (int dy = -radius; dy <= radius; ++dy) {
    // A source is a diamond, and a receiver a triangle, so that they differ in grey too.
    const int half = marker == Marker::source ? radius - std::abs(dy) : (radius - dy) * 2 / 3;
    for (int dx = -half; dx <= half; ++dx) {
      const bool on_edge = std::abs(dx) == half || dy == -radius;
      canvas.set(
          x + dx, y + dy,
          on_edge ? Canvas::ink : (marker == Marker::source ? source_colour : receiver_colour));
    }
  }
}

Legend::Legend(const Preview& preview) {
  constexpr std::size_t most_named = 14;
  constexpr std::size_t longest_name = 24;
  for (std::size_t label = 0; label < std::min(preview.materials.size(), most_named); ++label) {
    const bool is_void = std::ranges::count(preview.voids, label) > 0;
    entries_.push_back({preview.materials[label].substr(0, longest_name),
                        is_void ? Canvas::paper : material_colour(static_cast<int>(label))});
  }
  if (preview.materials.size() > most_named) {
    entries_.push_back({fmt::format("and {} more", preview.materials.size() - most_named)});
  }
  if (!preview.sections.front().heated.empty()) {
    entries_.push_back({"source (striped)", source_colour});
  }
  if (!preview.sources.empty()) {
    entries_.push_back({"source", std::nullopt, Marker::source});
  }
  if (!preview.receivers.empty()) {
    entries_.push_back({"receiver", std::nullopt, Marker::receiver});
  }
}

int Legend::width() const {
  int widest = 0;
  for (const Entry& entry : entries_) {
    widest = std::max(widest, gap + 2 * swatch_size + Canvas::text_width(entry.name));
  }
  return widest;
}

int Legend::height() const {
  return entry_height * static_cast<int>(entries_.size());
}

void Legend::draw(Canvas& canvas, int left, int top) const {
  for (const Entry& entry : entries_) {
    if (entry.colour) {
      canvas.fill(left + gap, top, swatch_size, swatch_size, *entry.colour);
      canvas.frame(left + gap, top, swatch_size, swatch_size);
    } else if (entry.marker) {
      draw_marker(canvas, left + gap + swatch_size / 2, top + swatch_size / 2, *entry.marker);
    }
    canvas.write(left + gap + 2 * swatch_size, top, entry.name);
    top += entry_height;
  }
}

}  // namespace spillway
