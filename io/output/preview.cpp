#include "io/output/preview.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "io/output/colour_scale.hpp"
#include "io/output/legend.hpp"
#include "io/output/ruler.hpp"

namespace spillway {
namespace {

constexpr int panel_size = 400;
constexpr int thinnest_panel = 40;
constexpr int curve_width = 640;
constexpr int curve_height = 300;
constexpr int margin = 32;
constexpr int line_height = Canvas::letter_height + 8;
constexpr int above_panels = margin / 2 + 2 * line_height + 8;
constexpr int below_panels = tick_length + 2 * line_height + margin / 2;
constexpr int least_bar_height = 200;

ColourScale scale_of(const Preview& preview) {
  ColourScale scale{std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()};
  for (const Section& section : preview.sections) {
    for (const double value : section.values) {
      scale = {std::fmin(scale.min, value), std::fmax(scale.max, value)};
    }
  }
  if (scale.min > scale.max) {  // The sections show only void.
    return {};
  }
  return preview.about_zero ? ColourScale::symmetric(std::max(scale.max, -scale.min)) : scale;
}

/// One section with its rulers.
class Panel {
 public:
  Panel(const Preview& preview, const Section& section, const ColourScale& scale)
      : preview_(preview),
        section_(section),
        scale_(scale),
        across_(ruler_along(section.across, false)),
        up_(is_curve() ? Ruler{scale.min, scale.max, curve_height, true, true}
                       : ruler_along(section.up, true)) {}

  bool is_curve() const { return preview_.grid.dimensions() == 1 && preview_.materials.empty(); }
  int height() const { return up_.pixels; }

  int width() const {
    return indent() + std::max(across_.pixels + across_.widest_label() / 2, caption_width());
  }

  void draw(Canvas& canvas, int column_left, int top) const {
    const int left = column_left + indent();
    is_curve() ? draw_curve(canvas, left, top) : draw_cells(canvas, left, top);
    canvas.frame(left, top, across_.pixels, up_.pixels);
    if (preview_.grid.spans(section_.across)) {
      across_.draw(canvas, left, top + up_.pixels);
      const std::string name = name_of(section_.across);
      canvas.write(left + (across_.pixels - Canvas::text_width(name)) / 2,
                   top + up_.pixels + tick_length + line_height, name);
    }
    if (has_upright_ruler()) {
      up_.draw(canvas, left, top);
    }
    canvas.write(column_left, top - line_height - 4, has_rows() ? name_of(section_.up) : "");
    canvas.write(left + Canvas::letter_width, top - line_height - 4, caption());
    draw_points(canvas, left, top, preview_.receivers, Marker::receiver);
    draw_points(canvas, left, top, preview_.sources, Marker::source);
  }

 private:
  static std::string name_of(int axis) { return fmt::format("{} (m)", axis_names[axis]); }

  bool has_rows() const { return preview_.grid.spans(section_.up); }
  bool has_upright_ruler() const { return is_curve() || has_rows(); }
  int caption_width() const { return Canvas::letter_width + Canvas::text_width(caption()); }

  int indent() const {
    const int ruler = has_upright_ruler() ? up_.widest_label() + tick_length + 4 : 0;
    return std::max(ruler, Canvas::text_width(name_of(0)));
  }

  Ruler ruler_along(int axis, bool upright) const {
    const Grid& grid = preview_.grid;
    const int most = grid.dimensions() == 1 ? curve_width : panel_size;
    const double pixels = grid.spans(axis) ? most * grid.length(axis) / grid.longest_side() : 0;
    const double low = grid.centre(axis, 0) - grid.spacing[axis] / 2;
    return {low, low + grid.length(axis), std::max(static_cast<int>(pixels), thinnest_panel),
            upright, upright && !(preview_.z_downwards && axis == 2)};
  }

  std::string caption() const {
    const int normal = 3 - section_.across - section_.up;
    if (!preview_.grid.spans(normal)) {
      return "";
    }
    return fmt::format("at {} = {:.4g} m", axis_names[normal],
                       preview_.grid.centre(normal, section_.cells[normal].first));
  }

  void draw_cells(Canvas& canvas, int left, int top) const {
    const Index columns = section_.cells[section_.across].count;
    const Index rows = section_.cells[section_.up].count;
    // A small grid has many pixels for each cell.
    std::vector<Colour> colours(section_.values.size());
    std::ranges::transform(section_.values, colours.begin(), [this](double value) {
      if (std::isnan(value)) {
        return Canvas::paper;
      }
      return preview_.materials.empty() ? scale_.colour_of(value)
                                        : material_colour(static_cast<int>(value));
    });
    std::vector<Index> column_at(across_.pixels);
    for (int x = 0; x < across_.pixels; ++x) {
      column_at[x] = (2 * x + 1) * columns / (Index{2} * across_.pixels);
    }
    for (int y = 0; y < up_.pixels; ++y) {
      const Index row = (2 * y + 1) * rows / (2 * up_.pixels);
      for (int x = 0; x < across_.pixels; ++x) {
        const Index cell = row * columns + column_at[x];
        const bool striped = !section_.heated.empty() && section_.heated[cell] && (x + y) % 4 < 2;
        if (!std::isnan(section_.values[cell])) {
          canvas.set(left + x, top + (up_.reversed ? up_.pixels - 1 - y : y),
                     striped ? source_colour : colours[cell]);
        }
      }
    }
  }

  /// Straight between the values, and broken in void.
  void draw_curve(Canvas& canvas, int left, int top) const {
    constexpr Colour line{16, 44, 110};
    const Strided& cells = section_.cells[section_.across];
    const auto x_of = [&](Index i) {
      return across_.pixel_of(preview_.grid.centre(section_.across, cells.at(i)));
    };
    const std::vector<double>& values = section_.values;
    for (Index i = 0; i < cells.count; ++i) {
      const Index next = i + 1 < cells.count && !std::isnan(values[i + 1]) ? i + 1 : i;
      if (std::isnan(values[i])) {
        continue;
      }
      canvas.line({left + x_of(i), top + up_.pixel_of(values[i])},
                  {left + x_of(next), top + up_.pixel_of(values[next])}, line);
    }
  }

  void draw_points(Canvas& canvas, int left, int top, const std::vector<Triple<double>>& points,
                   Marker marker) const {
    for (const Triple<double>& point : points) {
      draw_marker(canvas, left + across_.pixel_of(point[section_.across]),
                  top + (has_rows() ? up_.pixel_of(point[section_.up]) : up_.pixels / 2), marker);
    }
  }

  const Preview& preview_;
  const Section& section_;
  ColourScale scale_;
  Ruler across_;
  Ruler up_;
};

/// A preview's panels, with its colour bar and legend to their right.
class PanelRow {
 public:
  explicit PanelRow(const Preview& preview)
      : preview_(preview), scale_(scale_of(preview)), legend_(preview) {
    for (const Section& section : preview.sections) {
      const Panel& panel = panels_.emplace_back(preview, section, scale_);
      panels_width_ += panel.width() + margin / 2;
      height_ = std::max(height_, panel.height());
    }
    height_ = std::max({height_, has_bar() ? least_bar_height : 0, legend_.height()});
  }

  int width() const {
    return 2 * margin + std::max(panels_width_ + bar_width() + legend_.width(),
                                 Canvas::text_width(preview_.title));
  }

  int height() const { return above_panels + height_ + below_panels; }

  void draw(Canvas& canvas, int top) const {
    canvas.write(margin, top + margin / 2, preview_.title);
    int left = margin;
    for (const Panel& panel : panels_) {
      panel.draw(canvas, left, top + above_panels);
      left += panel.width() + margin / 2;
    }
    if (has_bar()) {
      scale_.draw_bar(canvas, left, top + above_panels, height_);
    }
    legend_.draw(canvas, left + bar_width(), top + above_panels);
  }

 private:
  bool has_bar() const { return preview_.materials.empty() && !panels_.front().is_curve(); }
  int bar_width() const { return has_bar() ? scale_.bar_width() : 0; }

  const Preview& preview_;
  ColourScale scale_;
  Legend legend_;
  std::vector<Panel> panels_;
  int panels_width_ = 0;
  int height_ = 0;
};

}  // namespace

std::vector<Section> preview_sections(const Grid& grid) {
  // A curve can show many values in each column of pixels, and so keeps narrow peaks.
  const Index most = grid.dimensions() == 1 ? Index{1} << 17 : panel_size;
  const auto section_of = [&](int across, int up) {
    Section section{across, up};
    for (const int axis : {across, up}) {
      const Index stride = ceil_div(grid.shape[axis], most);
      section.cells[axis] = {stride / 2, ceil_div(grid.shape[axis] - stride / 2, stride), stride};
    }
    section.cells[3 - across - up] = {grid.shape[3 - across - up] / 2, 1, 1};
    return section;
  };
  if (grid.dimensions() == 3) {
    return {section_of(0, 1), section_of(0, 2), section_of(1, 2)};
  }
  Triple<int> axes{0, 1, 2};
  std::stable_partition(axes.begin(), axes.end(), [&](int axis) { return grid.spans(axis); });
  return {section_of(axes[0], axes[1])};
}

std::string draw_previews(const std::vector<Preview>& previews) {
  const std::vector<PanelRow> rows(previews.begin(), previews.end());
  int width = 0;
  int height = 0;
  for (const PanelRow& row : rows) {
    width = std::max(width, row.width());
    height += row.height();
  }
  Canvas canvas(width, height);
  int top = 0;
  for (const PanelRow& row : rows) {
    row.draw(canvas, top);
    top += row.height();
  }
  return canvas.png();
}

}  // namespace spillway
