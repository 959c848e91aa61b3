#pragma once

#include <filesystem>
#include <vector>

#include "core/range.hpp"

namespace spillway {

/// A closed surface of triangles.
struct Mesh {
  std::vector<Triple<double>> vertices;
  std::vector<Triple<int>> triangles;
  /// Whether neighbouring triangles agree on which side is outside.
  bool oriented = true;
};

inline constexpr Index max_stl_bytes = Index{1} << 30;

/// Reads a binary or text STL file. Throws InputError unless it is closed.
Mesh read_stl(const std::filesystem::path& path);

}  // namespace spillway
