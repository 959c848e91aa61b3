#pragma once

#include <filesystem>
#include <optional>
#include <utility>
#include <vector>

#include "core/range.hpp"

namespace spillway::segy {

/// The place in a survey that a trace's header gives.
struct LineNumbers {
  std::int32_t in_line = 0;
  std::int32_t cross_line = 0;

  friend bool operator==(const LineNumbers&, const LineNumbers&) = default;
  friend bool operator<(const LineNumbers& a, const LineNumbers& b) {
    return std::pair(a.in_line, a.cross_line) < std::pair(b.in_line, b.cross_line);
  }
};

/// How a file's traces cover x and y, each of which runs in the file's own direction.
struct TraceLattice {
  Index nx = 1;
  Index ny = 1;
  bool x_is_faster = true;

  Index trace_at(Index x, Index y) const { return x_is_faster ? y * nx + x : x * ny + y; }
};

/// None unless the traces are a full, regular survey of two or more lines each way.
std::optional<TraceLattice> full_lattice(const std::vector<LineNumbers>& traces);

/// A full, regular survey has x = crossline and y = inline; a line of traces has x = trace.
/// Refuses `file` if its traces cover an area in any other way. There must be at least one.
TraceLattice trace_lattice(const std::filesystem::path& file,
                           const std::vector<LineNumbers>& traces);

}  // namespace spillway::segy
