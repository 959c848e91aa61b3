#include "io/output/ruler.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace spillway {
namespace {

std::vector<Ruler::Tick> ticks_every(const Ruler& ruler, double step) {
  const double largest = std::max({std::abs(ruler.low), std::abs(ruler.high), step});
  // Seven digits keep a map's coordinates from turning into powers of ten.
  const int digits = std::clamp(static_cast<int>(std::log10(largest / step)) + 2, 7, 15);
  const double first = std::ceil(ruler.low / step - 1e-9);
  std::vector<Ruler::Tick> ticks;
  for (int i = 0; i < 12 && (first + i) * step <= ruler.high + 1e-9 * step; ++i) {
    const double value = first + i == 0 ? 0 : (first + i) * step;
    ticks.push_back({ruler.pixel_of(value), fmt::format("{:.{}g}", value, digits)});
  }
  return ticks;
}

}  // namespace

double round_step(double length, int parts) {
  const double power = std::pow(10.0, std::floor(std::log10(length / parts)));
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (factor * power * parts >= length) {
      return factor * power;
    }
  }
  return 10 * power;
}

int Ruler::pixel_of(double value) const {
  // Halves cannot overflow.
  const double fraction = high > low ? (value / 2 - low / 2) / (high / 2 - low / 2) : 0.5;
  const double place = (reversed ? 1 - fraction : fraction) * pixels;
  return std::clamp(static_cast<int>(std::clamp(place, -1.0, 1e6)), 0, pixels - 1);
}

std::vector<Ruler::Tick> Ruler::ticks() const {
  const double length = high - low;
  if (!std::isnormal(length)) {
    return {{pixels / 2, fmt::format("{:.6g}", low)}};
  }
  std::vector<Tick> found;
  for (int parts = 8; parts > 0; --parts) {
    const double step = round_step(length, parts);
    std::vector<Tick> coarser = ticks_every(*this, step);
    if (coarser.empty()) {
      break;
    }
    found = std::move(coarser);
    const double room = step / length * pixels - Canvas::letter_width;
    if (std::ranges::all_of(found, [&](const Tick& tick) {
          return (upright ? Canvas::letter_height : Canvas::text_width(tick.label)) <= room;
        })) {
      return found;
    }
  }
  found.resize(std::min<std::size_t>(found.size(), 1));
  return found;
}

int Ruler::widest_label() const {
  int widest = 0;
  for (const Tick& tick : ticks()) {
    widest = std::max(widest, Canvas::text_width(tick.label));
  }
  return widest;
}

void Ruler::draw(Canvas& canvas, int x, int y) const {
  for (const auto& [pixel, label] : ticks()) {
    if (upright) {
      canvas.fill(x - tick_length, y + pixel, tick_length, 1, Canvas::ink);
      canvas.write(x - tick_length - 4 - Canvas::text_width(label),
                   y + pixel - Canvas::letter_height / 2, label);
    } else {
      canvas.fill(x + pixel, y, 1, tick_length, Canvas::ink);
      canvas.write(x + pixel - Canvas::text_width(label) / 2, y + tick_length + 4, label);
    }
  }
}

}  // namespace spillway
