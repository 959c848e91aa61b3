#include "io/segy/trace_lattice.hpp"

#include <optional>

#include "io/volume/refusal.hpp"

namespace spillway::segy {
namespace {

using Direction = std::int32_t LineNumbers::*;

/// The traces in each line, if the file is two or more whole, evenly spaced lines of equal `slow`.
std::optional<Index> line_length(const std::vector<LineNumbers>& traces, Direction fast,
                                 Direction slow) {
  const Index count = std::ssize(traces);
  const auto moved = [&traces](Index trace, Direction along) {
    return Index{traces[trace].*along} - traces[0].*along;
  };
  Index length = 1;
  while (length < count && moved(length, slow) == 0) {
    ++length;
  }
  if (length == 1 || length == count || count % length != 0 || moved(1, fast) == 0) {
    return std::nullopt;
  }
  for (Index trace = 0; trace < count; ++trace) {
    if (moved(trace, fast) != trace % length * moved(1, fast) ||
        moved(trace, slow) != trace / length * moved(length, slow)) {
      return std::nullopt;
    }
  }
  return length;
}

template <class T>
void keep_distinct(std::vector<T>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

Index count_lines(const std::vector<LineNumbers>& places, Direction direction) {
  std::vector<std::int32_t> numbers(places.size());
  std::transform(places.begin(), places.end(), numbers.begin(),
                 [direction](const LineNumbers& place) { return place.*direction; });
  keep_distinct(numbers);
  return std::ssize(numbers);
}

void refuse_if_areal(const std::filesystem::path& file, std::vector<LineNumbers> places) {
  const Index traces = std::ssize(places);
  keep_distinct(places);
  const Index in_lines = count_lines(places, &LineNumbers::in_line);
  const Index cross_lines = count_lines(places, &LineNumbers::cross_line);
  // A line across a survey, however oblique, reaches a new inline or crossline with each trace.
  if (std::ssize(places) < in_lines + cross_lines) {
    return;
  }
  std::string fault = "unevenly numbered lines, missing lines or unsorted traces";
  if (traces > std::ssize(places)) {
    fault = "several traces at one place";
  } else if (traces < in_lines * cross_lines) {
    fault = fmt::format("{} of its {} traces missing", in_lines * cross_lines - traces,
                        in_lines * cross_lines);
  }
  volume::refuse(file,
                 "is a 3D survey of {} inlines and {} crosslines with {}; export a full, sorted "
                 "rectangle with one trace at each place or, if it is a 2D line, zero bytes "
                 "189-196 of its trace headers; inline_byte and crossline_byte name other bytes",
                 in_lines, cross_lines, fault);
}

}  // namespace

std::optional<TraceLattice> full_lattice(const std::vector<LineNumbers>& traces) {
  const Index count = std::ssize(traces);
  if (const auto nx = line_length(traces, &LineNumbers::cross_line, &LineNumbers::in_line)) {
    return TraceLattice{*nx, count / *nx, true};
  }
  if (const auto ny = line_length(traces, &LineNumbers::in_line, &LineNumbers::cross_line)) {
    return TraceLattice{count / *ny, *ny, false};
  }
  return std::nullopt;
}

TraceLattice trace_lattice(const std::filesystem::path& file,
                           const std::vector<LineNumbers>& traces) {
  if (const std::optional<TraceLattice> lattice = full_lattice(traces)) {
    return *lattice;
  }
  refuse_if_areal(file, traces);
  return {std::ssize(traces), 1, true};
}

}  // namespace spillway::segy
