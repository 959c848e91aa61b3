#include "io/mesh/stl.hpp"

#include <cmath>
#include <cstring>
#include <map>
#include <numeric>

#include <assimp/Importer.hpp>
#include <assimp/scene.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "io/volume/input_file.hpp"

namespace spillway {
namespace {

using Corner = Triple<double>;

/// The library knows text only in lower case, and with no byte order mark.
std::string stl_bytes(const std::filesystem::path& path) {
  const volume::InputFile file(path);
  if (file.size() > max_stl_bytes) {
    throw InputError(fmt::format("{} is larger than {}; export it as binary, with fewer triangles",
                                 path.string(), format_bytes(max_stl_bytes)));
  }
  std::string bytes = file.read(0, file.size());
  if (bytes.find('\0') != std::string::npos) {
    return bytes;
  }
  return lower_case(
      trimmed(std::string_view(bytes).substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0)));
}

/// Three for each triangle.
std::vector<Corner> read_corners(const std::filesystem::path& path) {
  const std::string bytes = stl_bytes(path);
  Assimp::Importer importer;
  const aiScene* scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, "stl");
  std::vector<Corner> corners;
  for (unsigned part = 0; scene != nullptr && part < scene->mNumMeshes; ++part) {
    const aiMesh& mesh = *scene->mMeshes[part];
    for (const aiVector3D& corner : std::span(mesh.mVertices, mesh.mNumVertices / 3 * 3)) {
      if (!std::isfinite(corner.x + corner.y + corner.z)) {
        throw InputError(path.string() +
                         " has a corner that is not a finite number; export it again");
      }
      corners.push_back({corner.x, corner.y, corner.z});
    }
  }
  if (corners.empty()) {
    throw InputError(path.string() +
                     " is not a whole STL file with triangles in it; export the part again, as "
                     "binary or text STL");
  }
  return corners;
}

Mesh with_shared_corners(const std::vector<Corner>& corners) {
  std::vector<int> order(corners.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int corner) { return corners[corner]; });
  Mesh mesh{{}, std::vector<Triple<int>>(corners.size() / 3)};
  for (const int corner : order) {
    if (mesh.vertices.empty() || mesh.vertices.back() != corners[corner]) {
      mesh.vertices.push_back(corners[corner]);
    }
    mesh.triangles[corner / 3][corner % 3] = static_cast<int>(mesh.vertices.size()) - 1;
  }
  return mesh;
}

/// The ends of each edge that has an odd number of triangles. It also sets `oriented`.
std::vector<int> open_edges(Mesh& mesh) {
  std::vector<Triple<int>> edges;  // Two ends, and the direction.
  for (const Triple<int>& triangle : mesh.triangles) {
    for (int side = 0; side < 3; ++side) {
      if (const int from = triangle[side], to = triangle[(side + 1) % 3]; from != to) {
        edges.push_back({std::min(from, to), std::max(from, to), from < to ? 1 : -1});
      }
    }
  }
  std::ranges::sort(edges);
  std::vector<int> ends;
  mesh.oriented = true;
  for (std::size_t first = 0, next = 0; first < edges.size(); first = next) {
    int balance = 0;
    for (; next < edges.size() && edges[next][0] == edges[first][0] &&
           edges[next][1] == edges[first][1];
         ++next) {
      balance += edges[next][2];
    }
    mesh.oriented = mesh.oriented && balance == 0;
    if (balance % 2 != 0) {
      ends.insert(ends.end(), {edges[first][0], edges[first][1]});
    }
  }
  return ends;
}

/// Exporters round the two sides of a seam differently.
void weld(const std::vector<int>& loose, Mesh& mesh) {
  constexpr double rounding = 2e-6;
  double reach = 0;
  for (const Corner& vertex : mesh.vertices) {
    reach = std::max({reach, std::abs(vertex[0]), std::abs(vertex[1]), std::abs(vertex[2])});
  }
  std::vector<int> kept(mesh.vertices.size());
  std::iota(kept.begin(), kept.end(), 0);
  std::map<Triple<Index>, int> seen;
  for (const int vertex : loose) {
    const auto box = [&](int axis, int step) {
      return std::llround(mesh.vertices[vertex][axis] / (rounding * reach)) + step % 3 - 1;
    };
    for (int near = 0; near < 27; ++near) {
      if (const auto other = seen.find({box(0, near), box(1, near / 3), box(2, near / 9)});
          other != seen.end()) {
        kept[vertex] = other->second;
      }
    }
    seen.try_emplace({box(0, 1), box(1, 1), box(2, 1)}, kept[vertex]);
  }
  for (Triple<int>& triangle : mesh.triangles) {
    std::ranges::transform(triangle, triangle.begin(), [&](int vertex) { return kept[vertex]; });
  }
}

}  // namespace

Mesh read_stl(const std::filesystem::path& path) {
  Mesh mesh = with_shared_corners(read_corners(path));
  std::vector<int> ends = open_edges(mesh);
  if (!ends.empty()) {
    weld(ends, mesh);
    ends = open_edges(mesh);
  }
  if (!ends.empty()) {
    throw InputError(fmt::format(
        "{} is not closed: {} edges border a hole, such as that from [{:.6g}] to [{:.6g}]; export "
        "it as a watertight solid, or repair it",
        path.string(), ends.size() / 2, fmt::join(mesh.vertices[ends[0]], ", "),
        fmt::join(mesh.vertices[ends[1]], ", ")));
  }
  return mesh;
}

}  // namespace spillway
