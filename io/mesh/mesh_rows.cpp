#include "io/mesh/mesh_rows.hpp"

#include <cmath>

#include "core/vectors.hpp"

namespace spillway {
namespace {

using Position = Triple<double>;

struct Crossing {
  double x;
  int direction;
};

/// Where a line along x crosses a triangle. Each edge is judged from its own two ends alone, so a
/// line through an edge or a corner crosses just one of the triangles that meet there.
std::optional<Crossing> crossing_of(const Mesh& mesh, const Triple<int>& triangle, double y,
                                    double z) {
  Triple<Position> hits{};
  int count = 0;
  for (int side = 0; side < 3; ++side) {
    const Position& from = mesh.vertices[triangle[side]];
    const Position& to = mesh.vertices[triangle[(side + 1) % 3]];
    const bool rises = from[2] <= z;
    if (rises != (to[2] <= z)) {
      const Position& below = rises ? from : to;
      const Position& above = rises ? to : from;
      const double way = (z - below[2]) / (above[2] - below[2]);
      hits[rises ? 0 : 1] = {std::lerp(below[0], above[0], way),
                             std::lerp(below[1], above[1], way)};
      ++count;
    }
  }
  if (count == 0 || (hits[0][1] <= y) == (hits[1][1] <= y)) {
    return std::nullopt;
  }
  return Crossing{std::lerp(hits[0][0], hits[1][0], (y - hits[0][1]) / (hits[1][1] - hits[0][1])),
                  hits[0][1] <= y ? 1 : -1};
}

}  // namespace

MeshRows::MeshRows(Mesh mesh, const Grid& grid)
    : mesh_(std::move(mesh)), grid_(grid), low_(mesh_.vertices.at(0)), high_(low_) {
  constexpr double most_bins = 64;  // A long, slanted triangle joins all of them.
  for (const Position& vertex : mesh_.vertices) {
    for (int axis = 0; axis < 3; ++axis) {
      low_[axis] = std::min(low_[axis], vertex[axis]);
      high_[axis] = std::max(high_[axis], vertex[axis]);
    }
  }
  bins_[1] = bins_[2] = std::llround(
      std::clamp(std::sqrt(static_cast<double>(mesh_.triangles.size())) / 2, 1.0, most_bins));
  candidates_.resize(bins_[1] * bins_[2]);
  for (int number = 0; number < std::ssize(mesh_.triangles); ++number) {
    const auto bins_along = [&](int axis) {
      const auto at = [&](int corner) {
        return bin_of(axis, mesh_.vertices[mesh_.triangles[number][corner]][axis]);
      };
      return Range{std::min({at(0), at(1), at(2)}), std::max({at(0), at(1), at(2)}) + 1};
    };
    const Range ys = bins_along(1);
    const Range zs = bins_along(2);
    for (Index z = zs.begin; z < zs.end; ++z) {
      for (Index y = ys.begin; y < ys.end; ++y) {
        candidates_[z * bins_[1] + y].push_back(number);
      }
    }
  }
}

double MeshRows::thickness() const {
  constexpr int lines = 97;
  double volume = 0;
  for (int line = 0; line < lines * lines; ++line) {
    const auto place = [this](int axis, int i) {
      return std::lerp(low_[axis], high_[axis], (i + 0.5) / lines);
    };
    const std::vector<double> ends = spans_along(place(1, line % lines), place(2, line / lines));
    for (std::size_t end = 1; end < ends.size(); end += 2) {
      volume += (ends[end] - ends[end - 1]) * (high_[1] - low_[1]) * (high_[2] - low_[2]) /
                (lines * lines);
    }
  }
  double area = 0;
  for (const auto& [first, second, third] : mesh_.triangles) {
    const Position& corner = mesh_.vertices[first];
    area += length_of(cross(mesh_.vertices[second] - corner, mesh_.vertices[third] - corner)) / 2;
  }
  return 2 * volume / area;
}

Index MeshRows::bin_of(int axis, double position) const {
  const auto bins = static_cast<double>(bins_[axis]);
  const double place = (position - low_[axis]) / (high_[axis] - low_[axis]) * bins;
  return place > 0 ? static_cast<Index>(std::min(place, bins - 1)) : 0;
}

double MeshRows::sample(int axis, Index cell) const {
  // STL has single precision, so a face that is meant to lie on a row of centres may be beside it.
  constexpr double slack = 1e-3;
  const double nudge = slack * std::min(grid_.spacing[axis], high_[axis] - low_[axis]);
  return grid_.spans(axis) ? grid_.centre(axis, cell) + nudge
                           : std::clamp((low_[axis] + high_[axis]) / 2, grid_.origin[axis] + nudge,
                                        grid_.far_face(axis) - nudge);
}

std::vector<double> MeshRows::spans_along(double y, double z) const {
  std::vector<Crossing> crossings;
  for (const int number : candidates_[bin_of(2, z) * bins_[1] + bin_of(1, y)]) {
    if (const auto crossing = crossing_of(mesh_, mesh_.triangles[number], y, z)) {
      crossings.push_back(*crossing);
    }
  }
  std::ranges::sort(crossings, {}, &Crossing::x);
  std::vector<double> ends;
  int winding = 0;
  for (const Crossing& crossing : crossings) {
    winding += crossing.direction;
    // Solids that overlap are joined, if their triangles say which side is outside.
    if (((mesh_.oriented ? winding : winding % 2) != 0) != (ends.size() % 2 == 1)) {
      ends.push_back(crossing.x);
    }
  }
  return ends;
}

void MeshRows::fill(Index first, Index y, Index z, std::span<double> inside) const {
  const std::vector<double> ends = spans_along(sample(1, y), sample(2, z));
  std::size_t passed = 0;
  for (Index i = 0; i < std::ssize(inside); ++i) {
    while (passed < ends.size() && ends[passed] <= sample(0, first + i)) {
      ++passed;
    }
    inside[i] = static_cast<double>(passed % 2);
  }
}

}  // namespace spillway
