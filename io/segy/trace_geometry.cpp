#include "io/segy/trace_geometry.hpp"

#include <cmath>
#include <complex>

#include <segyio/segy.h>

#include "io/volume/refusal.hpp"

namespace spillway::segy {
namespace {

using BytePair = std::pair<Index, Index>;
using MapPoint = std::complex<double>;  ///< X and Y, as the headers store them.

std::vector<LineNumbers> pairs_at(const Traces& traces, BytePair bytes) {
  std::vector<LineNumbers> numbers(traces.layout.traces);
  traces.for_each([&](Index trace) {
    numbers[trace] = {traces.field(trace, bytes.first), traces.field(trace, bytes.second)};
  });
  return numbers;
}

bool varies(const Traces& traces, Index byte) {
  return traces.field(0, byte) != traces.field(traces.layout.traces - 1, byte);
}

/// The traces' places, from the first pair of coordinates that has any; or none.
std::vector<MapPoint> map_points(const VolumeFile& request, const Traces& traces) {
  std::vector<BytePair> usual{{SEGY_TR_CDP_X, SEGY_TR_CDP_Y},
                              {SEGY_TR_GROUP_X, SEGY_TR_GROUP_Y},
                              {SEGY_TR_SOURCE_X, SEGY_TR_SOURCE_Y}};
  if (request.x_byte || request.y_byte) {
    const Index x_byte =
        request.x_byte.value_or(std::max<Index>(request.y_byte.value_or(0) - 4, 1));
    usual = {
        {x_byte, request.y_byte.value_or(std::min<Index>(x_byte + 4, SEGY_TRACE_HEADER_SIZE - 3))}};
  }
  const std::int32_t kind = traces.field(0, SEGY_TR_COORD_UNITS, 2);
  const bool are_angles = kind >= 2 && kind <= 4;
  std::vector<MapPoint> points;
  for (const BytePair& bytes : usual) {
    if (!are_angles && points.empty() &&
        (varies(traces, bytes.first) || varies(traces, bytes.second))) {
      for (const auto [x, y] : pairs_at(traces, bytes)) {
        points.emplace_back(x, y);
      }
    }
  }
  return points;
}

/// Coordinates are whole numbers, so each may be out by half a unit.
bool is_near(MapPoint found, MapPoint expected, MapPoint step) {
  return std::abs(found - expected) <= 1.5 + 0.1 * std::abs(step);
}

/// None unless the points are rows of equal length, side by side.
std::optional<TraceLattice> lattice_of_points(const std::vector<MapPoint>& points) {
  const Index count = std::ssize(points);
  Index length = 2;
  while (length < count && is_near(points[length] - points[length - 1], points[1] - points[0],
                                   points[1] - points[0])) {
    ++length;
  }
  if (length >= count || count % length != 0) {
    return std::nullopt;
  }
  const Index rows = count / length;
  const MapPoint along = (points[length - 1] - points[0]) / static_cast<double>(length - 1);
  const MapPoint across = (points[count - length] - points[0]) / static_cast<double>(rows - 1);
  for (Index trace = 0; trace < count; ++trace) {
    const Index row = trace / length;
    if (!is_near(points[trace],
                 points[0] + static_cast<double>(trace % length) * along +
                     static_cast<double>(row) * across,
                 along)) {
      return std::nullopt;
    }
  }
  if (!(std::abs(std::sin(std::arg(across / along))) > 0.9)) {
    return std::nullopt;
  }
  return std::abs(along.real()) >= std::abs(along.imag()) ? TraceLattice{length, rows, true}
                                                          : TraceLattice{rows, length, false};
}

/// Before revision 1 named bytes for them, line numbers were kept in other fields. Most of those
/// could as well number the channels of shots along one line.
std::optional<TraceLattice> lattice_elsewhere(const Traces& traces, bool has_points,
                                              FileHeader& header) {
  constexpr BytePair commonest{SEGY_TR_FIELD_RECORD, SEGY_TR_ENSEMBLE};
  for (const BytePair& bytes :
       {commonest, {9, 13}, {17, 13}, {17, 21}, {5, 21}, {221, 21}, {181, 185}}) {
    const bool could_be = varies(traces, bytes.first) && varies(traces, bytes.second);
    const auto lattice = could_be ? full_lattice(pairs_at(traces, bytes)) : std::nullopt;
    if (!lattice) {
      continue;
    }
    const std::string found = fmt::format(
        "has no survey in bytes 189 and 193, but bytes {} and {} number {} inlines of {} "
        "crosslines",
        bytes.first, bytes.second, lattice->ny, lattice->nx);
    const std::string keys =
        fmt::format("inline_byte = {}, crossline_byte = {}", bytes.first, bytes.second);
    if (bytes == commonest && !has_points) {
      header.warnings.push_back(fmt::format(
          "{}, so it is read as 3D; confirm that by {}, or give inline_byte = 189 for a 2D line",
          found, keys));
      return lattice;
    }
    header.warnings.push_back(
        fmt::format("{}; it is read as a 2D line, unless you give {}", found, keys));
    break;
  }
  return std::nullopt;
}

/// `line` is the points of the first row along that axis.
void describe_line(const std::vector<MapPoint>& line, int axis, double unit,
                   StatedGeometry& geometry) {
  const auto steps = static_cast<double>(line.size() - 1);
  double path = 0;
  for (std::size_t i = 1; i < line.size(); ++i) {
    path += std::abs(line[i] - line[i - 1]);
  }
  const MapPoint whole = line.back() - line.front();
  // Rounding makes a straight line's path longer than it is.
  const double step = (std::abs(whole) > 0.99 * path ? std::abs(whole) : path) / steps;
  bool even = true;
  for (std::size_t i = 1; i < line.size(); ++i) {
    even = even && is_near(std::abs(line[i] - line[i - 1]), step, step);
  }
  // Coordinates that rise by 1 merely count the traces.
  (even && step != 1 ? geometry.spacing : geometry.possible_spacing)[axis] = step * unit;
  const double first = axis == 0 ? line.front().real() : line.front().imag();
  const bool aligned = (axis == 0 ? whole.real() : whole.imag()) > (1 - 1e-6) * std::abs(whole);
  geometry.is_turned = geometry.is_turned || !aligned;
  if (geometry.spacing[axis] && first != 0 && aligned) {
    geometry.first_sample[axis] = first * unit;
  }
}

/// In a model of depth, the interval is in thousandths of the unit of length. But writers leave the
/// usual intervals of time there, and some give whole units.
void describe_depth(const TraceLayout& layout, bool has_points, StatedGeometry& geometry) {
  constexpr std::array usual_in_time{250.0, 500.0, 1000.0, 2000.0, 4000.0, 8000.0};
  const double unit = layout.length_unit();
  const bool in_whole_units = layout.interval < 100;
  const double step = unit * (in_whole_units ? layout.interval : layout.interval / 1000);
  const bool is_usual =
      layout.interval == 1 || std::ranges::count(usual_in_time, layout.interval) > 0;
  const bool as_along_x = std::abs(step / geometry.spacing[0].value_or(HUGE_VAL) - 1) < 1e-3;
  if (as_along_x ||
      (!is_usual && !in_whole_units && (has_points || layout.measurement_system != 0))) {
    geometry.spacing[2] = step;
  } else if (has_points || !is_usual) {
    geometry.possible_spacing[2] = step;
  }
}

}  // namespace

TraceLattice find_lattice(const VolumeFile& request, const Traces& traces, FileHeader& header) {
  const BytePair line_bytes{request.inline_byte.value_or(SEGY_TR_INLINE),
                            request.crossline_byte.value_or(SEGY_TR_CROSSLINE)};
  TraceLattice lattice = trace_lattice(request.file, pairs_at(traces, line_bytes));
  const std::vector<MapPoint> points = map_points(request, traces);
  if (lattice.ny == 1 && !request.inline_byte && !request.crossline_byte &&
      !request.in_stored_order) {
    const std::optional<TraceLattice> by_points = lattice_of_points(points);
    lattice = (by_points ? by_points : lattice_elsewhere(traces, !points.empty(), header))
                  .value_or(lattice);
    header.rearranges = lattice.ny > 1;
  }
  if (lattice.ny == 1 && line_bytes != BytePair{SEGY_TR_INLINE, SEGY_TR_CROSSLINE}) {
    header.warnings.push_back(
        fmt::format("has no survey in bytes {} and {}, so it is read as a 2D line",
                    line_bytes.first, line_bytes.second));
  }
  if (points.empty() && (request.x_byte || request.y_byte)) {
    header.warnings.emplace_back(
        "has no lengths that vary at x_byte and y_byte, so it has no spacing along x or y");
  }
  for (int axis = 0; axis < 2 && !points.empty(); ++axis) {
    std::vector<MapPoint> line(axis == 0 ? lattice.nx : lattice.ny);
    for (Index i = 0; i < std::ssize(line); ++i) {
      line[i] = points[axis == 0 ? lattice.trace_at(i, 0) : lattice.trace_at(0, i)];
    }
    if (line.size() > 1) {
      describe_line(line, axis,
                    traces.layout.length_unit() * traces.scalar(0, SEGY_TR_SOURCE_GROUP_SCALAR),
                    header.geometry);
    }
  }
  describe_depth(traces.layout, !points.empty(), header.geometry);
  if (const std::int32_t top = traces.field(0, SEGY_TR_DELAY_REC_TIME, 2);
      top != 0 && header.geometry.spacing[2]) {
    header.geometry.first_sample[2] =
        top * traces.scalar(0, SEGY_TR_SCALAR_TRACE_HEADER) * traces.layout.length_unit();
  }
  header.geometry.is_on_map = true;
  header.unit = traces.layout.is_in_feet() ? "ft/s" : "";
  return lattice;
}

}  // namespace spillway::segy
