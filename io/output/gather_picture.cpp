#include "io/output/gather_picture.hpp"

#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "core/errors.hpp"
#include "io/output/colour_scale.hpp"
#include "io/output/ruler.hpp"

namespace spillway {
namespace {

constexpr int plot_width = 800;
constexpr int plot_height = 640;
constexpr int plot_left = 136;
constexpr int plot_top = 104;
constexpr int plot_margin = 32;
constexpr Index most_curves = 12;
/// Low enough to give up the direct wave for the sake of the reflections.
constexpr Index clip_percentile = 90;

/// The values that a trace takes within one row of pixels.
struct Swing {
  double low = std::numeric_limits<double>::max();
  double high = std::numeric_limits<double>::lowest();

  /// Plain thinning would lose a pulse shorter than a row.
  double strongest() const { return -low > high ? low : high; }
};

using Column = std::vector<Swing>;

/// Rows share their boundaries, so that a curve through them is unbroken.
Column read_column(const hdf5::Dataset& traces, Index receiver, Index samples) {
  constexpr Index piece_samples = Index{1} << 16;
  std::vector<double> piece;
  Range held;
  const auto sample_at = [&](Index sample) {
    if (!held.contains(sample)) {
      held = Range{sample - 1, sample + piece_samples}.clipped({0, samples});
      piece.resize(held.size());
      traces.read(
          {{static_cast<hsize_t>(receiver), static_cast<hsize_t>(held.begin)}, {1, piece.size()}},
          piece);
    }
    return std::isfinite(piece[sample - held.begin]) ? piece[sample - held.begin] : 0;
  };
  const auto above_row = [&](Index row) {
    const Index place = row * (samples - 1);
    const double earlier = sample_at(place / plot_height);
    return std::lerp(earlier, sample_at(ceil_div(place, plot_height)),
                     static_cast<double>(place % plot_height) / plot_height);
  };
  Column column(plot_height);
  for (Index row = 0; row < plot_height; ++row) {
    const auto include = [&swing = column[row]](double value) {
      swing = {std::min(swing.low, value), std::max(swing.high, value)};
    };
    include(above_row(row));
    for (Index i = ceil_div(row * (samples - 1), plot_height);
         i * plot_height < (row + 1) * (samples - 1); ++i) {
      include(sample_at(i));
    }
    include(above_row(row + 1));
  }
  return column;
}

/// Leaves out the silence before the first arrival, which may be most of the record.
double magnitude_at_percentile(const std::vector<Column>& columns, Index percentile) {
  std::vector<double> magnitudes;
  for (const Column& column : columns) {
    for (const Swing& swing : column) {
      magnitudes.push_back(std::abs(swing.strongest()));
    }
  }
  const double silence = 1e-5 * *std::max_element(magnitudes.begin(), magnitudes.end());
  std::erase_if(magnitudes, [silence](double magnitude) { return magnitude < silence; });
  const auto wanted = magnitudes.begin() + (std::ssize(magnitudes) - 1) * percentile / 100;
  std::nth_element(magnitudes.begin(), wanted, magnitudes.end());
  return *wanted;
}

void draw_receiver_axis(Canvas& canvas, Index receivers) {
  const int parts = receivers <= most_curves ? most_curves : 8;
  const Index step = std::max(std::llround(round_step(static_cast<double>(receivers), parts)), 1LL);
  for (Index receiver = 0; receiver < receivers; receiver += step) {
    const int x = plot_left + static_cast<int>((2 * receiver + 1) * plot_width / (2 * receivers));
    const std::string label = std::to_string(receiver);
    canvas.fill(x, plot_top - tick_length, 1, tick_length, Canvas::ink);
    canvas.write(x - Canvas::text_width(label) / 2, plot_top - 2 * Canvas::letter_height, label);
  }
  canvas.write(plot_left + (plot_width - Canvas::text_width("receiver")) / 2,
               plot_top - 4 * Canvas::letter_height, "receiver");
  canvas.fill(plot_left - 1, plot_top - 1, plot_width + 1, 1, Canvas::ink);
}

void draw_time_axis(Canvas& canvas, double duration) {
  const double length = duration > 0 ? duration : 1;
  const double step = round_step(length, 10);
  for (int tick = 0; tick * step <= duration * (1 + 1e-9); ++tick) {
    const int y = plot_top - 1 + static_cast<int>(std::lround(tick * step / length * plot_height));
    const std::string label = fmt::format("{:.4g}", tick * step);
    canvas.fill(plot_left - tick_length, y, tick_length, 1, Canvas::ink);
    canvas.write(plot_left - 2 * tick_length - Canvas::text_width(label),
                 y - Canvas::letter_height / 2, label);
  }
  canvas.write(plot_margin / 2, plot_top - 3 * Canvas::letter_height, "time (s)");
  canvas.fill(plot_left - 1, plot_top, 1, plot_height, Canvas::ink);
}

Canvas draw_curves(const std::vector<Column>& columns, const std::string& heading) {
  constexpr Colour zero_line{200, 200, 200};
  constexpr Colour curve{16, 44, 110};
  const double peak = magnitude_at_percentile(columns, 100);
  const double lane = plot_width / static_cast<double>(columns.size());
  Canvas canvas(plot_left + plot_width + plot_margin, plot_top + plot_height + plot_margin);
  canvas.write(plot_left, plot_margin / 2,
               heading + fmt::format("one scale, positive to the right, peak {:.4g}", peak));
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const auto x_of = [&](double value) {
      const double swing = peak > 0 ? 0.48 * (value / peak) : 0;
      return plot_left + static_cast<int>(lane * (static_cast<double>(i) + 0.5 + swing));
    };
    canvas.fill(x_of(0), plot_top, 1, plot_height, zero_line);
    for (int y = 0; y < plot_height; ++y) {
      const Swing& swing = columns[i][y];
      canvas.fill(x_of(swing.low), plot_top + y, x_of(swing.high) - x_of(swing.low) + 1, 1, curve);
    }
  }
  return canvas;
}

Canvas draw_colours(const std::vector<Column>& columns, const std::string& heading) {
  const auto scale = ColourScale::symmetric(magnitude_at_percentile(columns, clip_percentile));
  Canvas canvas(plot_left + plot_width + scale.bar_width() + 2 * plot_margin,
                plot_top + plot_height + plot_margin);
  canvas.write(plot_left, plot_margin / 2,
               heading + fmt::format("colours clipped at percentile {}, peak {:.4g}",
                                     clip_percentile, magnitude_at_percentile(columns, 100)));
  for (int x = 0; x < plot_width; ++x) {
    const Column& column = columns[(2 * x + 1) * columns.size() / (2 * plot_width)];
    for (int y = 0; y < plot_height; ++y) {
      canvas.set(plot_left + x, plot_top + y, scale.colour_of(column[y].strongest()));
    }
  }
  scale.draw_bar(canvas, plot_left + plot_width + plot_margin, plot_top, plot_height);
  return canvas;
}

}  // namespace

std::string draw_gather(const hdf5::Dataset& traces, double interval, const std::string& heading,
                        Range some) {
  const std::vector<hsize_t> extents = traces.extents();
  if (extents.size() != 2 || extents[0] == 0 || extents[1] == 0 || !(interval > 0)) {
    throw RunError("cannot draw a gather without receivers, samples and a sample interval");
  }
  some = some.clipped({0, static_cast<Index>(extents[0])});
  const Index receivers = some.size();
  const auto samples = static_cast<Index>(extents[1]);
  const Index shown = std::min<Index>(receivers, plot_width);
  std::vector<Column> columns(shown);
  for (Index i = 0; i < shown; ++i) {
    columns[i] = read_column(traces, some.begin + (2 * i + 1) * receivers / (2 * shown), samples);
  }
  Canvas canvas =
      receivers <= most_curves ? draw_curves(columns, heading) : draw_colours(columns, heading);
  draw_receiver_axis(canvas, receivers);
  draw_time_axis(canvas, static_cast<double>(samples - 1) * interval);
  return canvas.png();
}

}  // namespace spillway
