#include "io/output/colour_scale.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/format.h>

namespace spillway {
namespace {

constexpr int strip_width = 20;
constexpr int bar_ticks = 5;

/// Dark blue through red to pale yellow, lighter all the way, so that it also reads in grey.
constexpr std::array<Colour, 6> rising_colours{
    {{10, 12, 48}, {72, 32, 122}, {156, 48, 112}, {224, 88, 62}, {250, 168, 44}, {252, 248, 184}}};
/// The middle is a little darker than the paper, so that a quiet panel keeps its outline.
constexpr std::array<Colour, 5> diverging_colours{
    {{16, 44, 110}, {70, 136, 200}, {240, 240, 240}, {216, 100, 72}, {116, 10, 28}}};

Colour colour_at(const ColourScale& scale, double fraction) {
  using Colours = std::span<const Colour>;
  const Colours colours = scale.diverging ? Colours(diverging_colours) : Colours(rising_colours);
  const double position = std::clamp(std::isnan(fraction) ? 0.5 : fraction, 0.0, 1.0) *
                          static_cast<double>(colours.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(position), colours.size() - 2);
  Colour colour{};
  for (int channel = 0; channel < 3; ++channel) {
    colour[channel] = static_cast<std::uint8_t>(
        std::lround(std::lerp(colours[below][channel], colours[below + 1][channel],
                              position - static_cast<double>(below))));
  }
  return colour;
}

/// With enough digits to tell the ticks apart.
std::string label(const ColourScale& scale, int tick) {
  const double shared = scale.max > scale.min
                            ? std::log10(std::max(scale.max, -scale.min) / (scale.max - scale.min))
                            : 0;
  return fmt::format("- {:.{}g}", std::lerp(scale.min, scale.max, tick / (bar_ticks - 1.0)),
                     4 + static_cast<int>(std::clamp(shared, 0.0, 6.0)));
}

}  // namespace

Colour ColourScale::colour_of(double value) const {
  // Halves cannot overflow.
  return colour_at(*this, max > min ? (value / 2 - min / 2) / (max / 2 - min / 2) : 0.5);
}

int ColourScale::bar_width() const {
  int label_width = 0;
  for (int tick = 0; tick < bar_ticks; ++tick) {
    label_width = std::max(label_width, Canvas::text_width(label(*this, tick)));
  }
  return strip_width + label_width;
}

void ColourScale::draw_bar(Canvas& canvas, int left, int top, int height) const {
  for (int y = 0; y < height; ++y) {
    canvas.fill(left, top + height - 1 - y, strip_width, 1, colour_at(*this, y / (height - 1.0)));
  }
  for (int tick = 0; tick < bar_ticks; ++tick) {
    const int y = top + (height - 1) * (bar_ticks - 1 - tick) / (bar_ticks - 1);
    canvas.write(left + strip_width, y - Canvas::letter_height / 2, label(*this, tick));
  }
}

}  // namespace spillway
