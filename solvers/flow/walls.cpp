#include "solvers/flow/walls.hpp"

#include "solvers/flow/update.hpp"

namespace spillway::flow {
namespace {

/// Which voxels of one plane, and of the two beside it, hold fluid. Beyond the grid's faces lie its
/// mirror images, or its opposite sides.
class Surroundings {
 public:
  Surroundings(const PoreSpace& pores, int z)
      : pores_(pores),
        z_(z),
        strides_{1, extent(0) + 3, Index{extent(0) + 3} * (extent(1) + 3)},
        fluid_(3 * strides_[2]) {
    for (int dz = -1; dz <= 1; ++dz) {
      std::uint8_t* plane = &fluid_[place_of(0, 0) + dz * strides_[2]];
      pores.aggregates.for_each_voxel(fold(2, z + dz), pores.flows,
                                      [&](Index, int x, int y) { plane[y * strides_[1] + x] = 1; });
      for (int y = 0; y < extent(1); ++y) {
        for (const int x : {-1, extent(0), extent(0) + 1}) {
          plane[y * strides_[1] + x] = plane[y * strides_[1] + fold(0, x)];
        }
      }
      for (const int y : {-1, extent(1), extent(1) + 1}) {
        std::copy_n(plane + fold(1, y) * strides_[1] - 1, strides_[1], plane + y * strides_[1] - 1);
      }
    }
  }

  /// Of the component across the low face of a voxel.
  int walls_at(int x, int y, int along) const {
    const Index place = place_of(x, y);
    if (fluid_[place] == 0 || fluid_[place - strides_[along]] == 0 || extent(along) == 1) {
      return Walls::closed;
    }
    const Triple<int> cell{x, y, z_};
    const int first = (along + 1) % 3;
    const int second = (along + 2) % 3;
    const bool is_end = !periodic(along) && (cell[along] == 0 || cell[along] == extent(along));
    if ((is_end && (pores_.open_faces >> (2 * along) & 3U) == 0) || cell[first] == extent(first) ||
        cell[second] == extent(second)) {
      return Walls::closed;
    }
    return Walls::code_of(hold(place, along, first, cell[first]),
                          hold(place, along, second, cell[second]));
  }

 private:
  int extent(int axis) const { return pores_.aggregates.extent()[axis]; }
  bool periodic(int axis) const { return pores_.aggregates.periodic()[axis]; }
  int fold(int axis, int i) const {
    return static_cast<int>(periodic(axis) ? wrap(i, extent(axis)) : mirror(i, extent(axis)));
  }
  Index place_of(int x, int y) const { return strides_[2] + (y + 1) * strides_[1] + x + 1; }

  /// A wall half a voxel away holds back twice as much as the value at rest in the solid does. The
  /// mirror image beyond the grid's face holds back nothing.
  int hold(Index place, int along, int across, int position) const {
    int count = 0;
    for (const int side : {0, 1}) {
      const Index beside = place + (2 * side - 1) * strides_[across];
      if (!periodic(across) && position == side * (extent(across) - 1)) {
        count += (pores_.holding_faces >> (2 * across + side) & 1U) != 0 ? 2 : 0;
      } else if (fluid_[beside] == 0 && fluid_[beside - strides_[along]] == 0) {
        ++count;
      }
    }
    return count;
  }

  const PoreSpace& pores_;
  int z_;
  Triple<Index> strides_;
  std::vector<std::uint8_t> fluid_;
};

}  // namespace

void paint_walls(FieldStore& store, const std::array<FieldId, 2>& bytes, const Layout& layout,
                 const PoreSpace& pores) {
  for (const int byte : {0, 1}) {
    const auto paint = [&](Index z, Label* cells) {
      const Surroundings around(pores, static_cast<int>(z));
      for (int y = 0; y < layout.ny; ++y) {
        for (int x = 0; x < layout.nx; ++x) {
          // The middle component has bits in both bytes.
          const int two = around.walls_at(x, y, byte) | around.walls_at(x, y, byte + 1)
                                                            << Walls::bits;
          cells[y * layout.pitch + x] =
              static_cast<Label>(two << (byte * Walls::bits) >> (byte * 8));
        }
      }
    };
    multigrid::paint_from_lead(store, bytes[byte], layout.plane_stride(), Label{0xFF}, paint);
  }
}

}  // namespace spillway::flow
