#include "io/output/curves_picture.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "io/output/ruler.hpp"

namespace spillway {
namespace {

constexpr int curves_width = 640;
constexpr int curves_height = 360;
constexpr std::array<Colour, 8> curve_colours{{{0, 114, 178},
                                               {213, 94, 0},
                                               {0, 158, 115},
                                               {204, 121, 167},
                                               {230, 159, 0},
                                               {86, 180, 233},
                                               {0, 0, 0},
                                               {140, 140, 140}}};

}  // namespace

Curves::Curves(std::vector<std::string> names, double end)
    : names_(std::move(names)),
      end_(end > 0 ? end : 1),
      curves_(std::min(names_.size(), curve_colours.size())) {}

void Curves::add(double time, std::span<const double> values) {
  const int pixel = Ruler{0, end_, curves_width, false, false}.pixel_of(time);
  for (std::size_t i = 0; i < curves_.size(); ++i) {
    const double value = values[i];
    if (std::isnan(value)) {
      continue;
    }
    if (curves_[i].empty() || curves_[i].back().pixel != pixel) {
      curves_[i].push_back({pixel, value, value, value, value});
    }
    Column& column = curves_[i].back();
    column = {pixel, column.first, value, std::min(column.low, value),
              std::max(column.high, value)};
  }
}

std::string Curves::png(const std::string& title) const {
  constexpr int border = 24;
  constexpr int row_height = Canvas::letter_height + 8;
  constexpr int longest_name = 24;
  constexpr int key_width = 3 * Canvas::letter_width;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  int names_width = 0;
  for (std::size_t i = 0; i < curves_.size(); ++i) {
    names_width = std::max(names_width, Canvas::text_width(names_[i].substr(0, longest_name)));
    for (const Column& column : curves_[i]) {
      low = std::min(low, column.low);
      high = std::max(high, column.high);
    }
  }
  const double room = high > low ? 0.03 * (high - low) : 1;
  const Ruler up = low <= high ? Ruler{low - room, high + room, curves_height, true, true}
                               : Ruler{0, 1, curves_height, true, true};
  const Ruler across{0, end_, curves_width, false, false};
  const int left = border + up.widest_label() + tick_length;
  const int top = border + 2 * row_height;
  const int keys = left + curves_width + border;
  Canvas canvas(keys + key_width + names_width + border, top + curves_height + 3 * row_height);
  canvas.write(border, border,
               names_.size() > curves_.size()
                   ? fmt::format("{} at {} of {} probes", title, curves_.size(), names_.size())
                   : title + " at the probes");
  canvas.frame(left, top, curves_width, curves_height);
  up.draw(canvas, left, top);
  across.draw(canvas, left, top + curves_height);
  canvas.write(left + (curves_width - Canvas::text_width("t (s)")) / 2,
               top + curves_height + tick_length + row_height, "t (s)");
  for (int i = 0; i < std::ssize(curves_); ++i) {
    const auto stroke = [&](int from_x, double from, int to_x, double to) {
      canvas.line({left + from_x, top + up.pixel_of(from)}, {left + to_x, top + up.pixel_of(to)},
                  curve_colours[i]);
    };
    const Column* before = nullptr;
    for (const Column& column : curves_[i]) {
      if (before != nullptr) {
        stroke(before->pixel, before->last, column.pixel, column.first);
      }
      stroke(column.pixel, column.low, column.pixel, column.high);
      before = &column;
    }
    const int y = top + i * row_height;
    canvas.fill(keys, y + Canvas::letter_height / 2 - 2, key_width - 8, 4, curve_colours[i]);
    canvas.write(keys + key_width, y, names_[i].substr(0, longest_name));
  }
  return canvas.png();
}

}  // namespace spillway
