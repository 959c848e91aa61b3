#include "io/output/preview.hpp"

#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "io/output/colour_scale.hpp"

namespace spillway {
namespace {

constexpr int panel_size = 400;
constexpr int thinnest_panel = 40;
constexpr int margin = 32;
constexpr int line_height = Canvas::letter_height + 8;
constexpr int top = margin / 2 + 2 * line_height + 8;
constexpr int least_bar_height = 200;
constexpr Colour void_colour{200, 200, 200};

int pixels_along(const Grid& grid, int axis) {
  double longest = 0;
  for (int other = 0; other < 3; ++other) {
    longest = std::max(longest, grid.spans(other) ? grid.length(other) : 0);
  }
  const double pixels = grid.spans(axis) ? panel_size * grid.length(axis) / longest : 0;
  return std::max(static_cast<int>(pixels), thinnest_panel);
}

std::string caption_of(const Grid& grid, const Section& section) {
  const int normal = 3 - section.across - section.up;
  if (!grid.spans(normal)) {
    return "";
  }
  return fmt::format("{} = {:.4g} m", axis_names[normal],
                     grid.centre(normal, section.cells[normal].first));
}

int column_width(const Grid& grid, const Section& section) {
  return std::max(pixels_along(grid, section.across),
                  Canvas::text_width(caption_of(grid, section))) +
         margin;
}

void draw_section(Canvas& canvas, int left, const Grid& grid, const Section& section,
                  const ColourScale& scale, bool downwards) {
  const int width = pixels_along(grid, section.across);
  const int height = pixels_along(grid, section.up);
  const Index columns = section.cells[section.across].count;
  const Index rows = section.cells[section.up].count;
  for (int y = 0; y < height; ++y) {
    const Index row = (2 * y + 1) * rows / (2 * height);
    for (int x = 0; x < width; ++x) {
      const double value = section.values[row * columns + (2 * x + 1) * columns / (2 * width)];
      canvas.set(left + x, top + (downwards ? y : height - 1 - y),
                 std::isnan(value) ? void_colour : scale.colour_of(value));
    }
  }
  canvas.write(left, top - line_height, caption_of(grid, section));
  canvas.write(left + width / 2 - Canvas::letter_width / 2, top + height + 4,
               {&axis_names[section.across], 1});
  canvas.write(left - Canvas::letter_width - 4, top + height / 2 - Canvas::letter_height / 2,
               {&axis_names[section.up], 1});
}

ColourScale scale_of(const std::vector<Section>& sections, const PreviewStyle& style) {
  ColourScale scale{std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()};
  for (const Section& section : sections) {
    for (const double value : section.values) {
      scale = {std::fmin(scale.min, value), std::fmax(scale.max, value)};
    }
  }
  if (scale.min > scale.max) {  // The sections show only void.
    return {};
  }
  return style.signed_field ? ColourScale::symmetric(std::max(scale.max, -scale.min)) : scale;
}

}  // namespace

std::vector<Section> preview_sections(const Grid& grid) {
  const auto section_across = [&](int normal) {
    Section section{normal == 0 ? 1 : 0, normal == 2 ? 1 : 2, {}, {}};
    for (const int axis : {section.across, section.up}) {
      const Index stride = ceil_div(grid.shape[axis], panel_size);
      section.cells[axis] = {stride / 2, ceil_div(grid.shape[axis] - stride / 2, stride), stride};
    }
    section.cells[normal] = {grid.shape[normal] / 2, 1, 1};
    return section;
  };
  for (const int normal : {2, 1, 0}) {
    if (!grid.spans(normal)) {
      return {section_across(normal)};
    }
  }
  return {section_across(2), section_across(1), section_across(0)};
}

std::string draw_preview(const std::string& title, const Grid& grid,
                         const std::vector<Section>& sections, const PreviewStyle& style) {
  const ColourScale scale = scale_of(sections, style);
  int bar_left = margin;
  int height = least_bar_height;
  for (const Section& section : sections) {
    bar_left += column_width(grid, section);
    height = std::max(height, pixels_along(grid, section.up));
  }

  Canvas canvas(std::max(bar_left + scale.bar_width(), margin + Canvas::text_width(title)) + margin,
                top + height + margin);
  canvas.write(margin, margin / 2, title);
  int left = margin;
  for (const Section& section : sections) {
    draw_section(canvas, left, grid, section, scale, style.z_downwards && section.up == 2);
    left += column_width(grid, section);
  }
  scale.draw_bar(canvas, bar_left, top, height);
  return canvas.png();
}

}  // namespace spillway
