#include "solvers/scan/pore_surface.hpp"

#include "core/random.hpp"
#include "solvers/sections/staircase.hpp"

namespace spillway::scan {
namespace {

using multigrid::Aggregates;
using multigrid::block_side;

/// The image's own voxels, as a Staircase reads them.
struct Voxels {
  enum Content : int { unknown = -1, solid, pore };

  const Aggregates& aggregates;
  Triple<Index> parts;
  int outside;

  int at(Triple<Index> cell) const {
    for (int axis = 0; axis < 3; ++axis) {
      cell[axis] *= parts[axis];
      if (const Index extent = aggregates.extent()[axis]; !Range{0, extent}.contains(cell[axis])) {
        if (!aggregates.periodic()[axis]) {
          return unknown;
        }
        cell[axis] = wrap(cell[axis], extent);
      }
    }
    const std::optional<Index> number = aggregates.find(cell);
    if (!number) {
      return solid;
    }
    return aggregates.kind_of(*number) == outside ? unknown : pore;
  }
};

/// Those across each axis that lie between a pore and the solid.
template <class IsPore>
Triple<Index> count_faces(const Aggregates& aggregates, const IsPore& is_pore) {
  Triple<Index> faces{};
  parallel_for(3, 64 * aggregates.size(), [&](Index i) {
    const auto axis = static_cast<int>(i);
    Index count = 0;
    for (Index number = 0; number < aggregates.size(); ++number) {
      if (is_pore(number)) {
        const multigrid::VoxelSet& voxels = aggregates[number].voxels;
        count += Index{2} * voxels.without(voxels.moved_up(axis)).size();
        count -= aggregates.periodic()[axis]
                     ? 0
                     : std::popcount(aggregates.on_face(number, 2 * axis)) +
                           std::popcount(aggregates.on_face(number, 2 * axis + 1));
      }
    }
    for (const multigrid::Link& link : aggregates.links()) {
      const int ends = (is_pore(link.low) ? 1 : 0) + (is_pore(link.high) ? 1 : 0);
      count -= link.axis == axis ? ends * link.faces : 0;
    }
    faces[axis] = count;
  });
  return faces;
}

double area_of(const Triple<Index>& faces, const Triple<double>& spacing) {
  double area = 0;
  for (int axis = 0; axis < 3; ++axis) {
    area += static_cast<double>(faces[axis]) / spacing[axis];
  }
  return area;
}

/// Adds the true area of a voxel's faces to the solid, and then their own. Its first cell stands
/// for it.
void add_areas(const Voxels& voxels, Triple<Index> cell, Triple<double> spacing,
               std::array<double, 2>& areas) {
  for (int axis = 0; axis < 3; ++axis) {
    if (cell[axis] % voxels.parts[axis] != 0) {
      return;
    }
    cell[axis] /= voxels.parts[axis];
    spacing[axis] *= static_cast<double>(voxels.parts[axis]);
  }
  const auto is_inside = [](int content) { return content == Voxels::solid; };
  for (int face = 0; face < face_count; ++face) {
    const int axis = face / 2;
    const Index outwards = face % 2 == 0 ? -1 : 1;
    Triple<Index> wall = cell;
    wall[axis] -= outwards;
    if (voxels.at(wall) == Voxels::solid) {
      const Staircase<Voxels, decltype(is_inside)> stairs{voxels, is_inside, wall, axis, outwards};
      areas[0] += 1 / (spacing[axis] * stairs.stretch(spacing));
      areas[1] += 1 / spacing[axis];
    }
  }
}

/// The true area over that of the faces, by about the part `share` of the voxels.
double smooth_part(const Voxels& voxels, const Triple<double>& spacing, double share) {
  constexpr Index aggregates_in_batch = 64;
  const Aggregates& aggregates = voxels.aggregates;
  std::vector<std::array<double, 2>> batches(ceil_div(aggregates.size(), aggregates_in_batch));
  parallel_for(std::ssize(batches), 512 * aggregates.size(), [&](Index batch) {
    const Index first = batch * aggregates_in_batch;
    std::uint64_t dice = random_bits(batch);
    for (Index number = first; number < std::min(first + aggregates_in_batch, aggregates.size());
         ++number) {
      const Triple<int> corner = aggregates.corner_of(aggregates[number].block);
      for (int z = 0; z < block_side && aggregates.kind_of(number) != voxels.outside; ++z) {
        if (next_random(dice) < share) {
          aggregates[number].voxels.for_each_in(z, [&](int x, int y) {
            add_areas(voxels, {corner[0] + x, corner[1] + y, corner[2] + z}, spacing,
                      batches[batch]);
          });
        }
      }
    }
  });
  std::array<double, 2> areas{};
  for (const auto& [smooth, stepped] : batches) {
    areas = {areas[0] + smooth, areas[1] + stepped};
  }
  return areas[1] > 0 ? areas[0] / areas[1] : 1;
}

}  // namespace

double pore_surface(const Aggregates& aggregates, const Triple<double>& spacing,
                    const Triple<Index>& parts, int outside) {
  constexpr double faces_to_sample = 2e5;
  const Triple<Index> faces =
      count_faces(aggregates, [&](Index number) { return aggregates.kind_of(number) != outside; });
  const Index cells_in_face = cell_count(parts) / std::ranges::max(parts);
  const Index count = (faces[0] + faces[1] + faces[2]) / cells_in_face;
  const double share = faces_to_sample / static_cast<double>(std::max<Index>(count, 1));
  return count > 0
             ? area_of(faces, spacing) * smooth_part({aggregates, parts, outside}, spacing, share)
             : 0;
}

double stepped_surface(const Aggregates& aggregates, const Triple<double>& spacing,
                       const std::function<bool(Index)>& wanted) {
  return area_of(count_faces(aggregates, wanted), spacing);
}

}  // namespace spillway::scan
