#include "io/volume/slab_volume.hpp"

#include <numeric>

#include "core/parallel.hpp"

namespace spillway::volume {
namespace {

class SlabVolume final : public Volume {
 public:
  SlabVolume(ReadSlab read, std::size_t rank, const DatasetAxes& axes, bool holds_planes)
      : read_slab_(std::move(read)), rank_(rank), axes_(axes), holds_planes_(holds_planes) {}

  Triple<Index> shape() const override { return axes_.box.shape; }

  void read(const Block& block, std::span<double> values) override {
    if (block.rows() == 0) {
      return;
    }
    if (!holds_planes_) {
      read_slab_(slab_of(block), values);
      return;
    }
    if (!held_.contains(block)) {
      hold(block);
    }
    rearrange(block, values);
  }

 private:
  Slab slab_of(const Block& block) const {
    const Triple<Range> cells{Range{0, shape()[0]}, block.y, block.z};
    Slab slab{Extents(rank_, 0), Extents(rank_, 1)};
    for (int axis = 0; axis < 3; ++axis) {
      if (const std::optional<std::size_t> position = axes_.box.position[axis]) {
        slab.start[*position] =
            axes_.reversed[axis] ? shape()[axis] - cells[axis].end : cells[axis].begin;
        slab.count[*position] = cells[axis].size();
      }
    }
    return slab;
  }

  /// Where z is stored fastest, any one plane is spread over the whole file, so it takes many.
  void hold(const Block& wanted) {
    constexpr Index slab_cells = Index{1} << 24;
    const Block block = planes_holding(wanted, shape(), slab_cells / (shape()[0] * shape()[1]));
    held_ = {};  // In case reading throws.
    held_values_.resize(block.rows() * shape()[0]);
    read_slab_(slab_of(block), held_values_);
    held_ = block;
  }

  void rearrange(const Block& block, std::span<double> values) const {
    const Extents counts = slab_of(held_).count;
    Triple<Index> strides{};
    Index first = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (!axes_.box.position[axis]) {
        continue;
      }
      const auto own = counts.begin() + static_cast<std::ptrdiff_t>(*axes_.box.position[axis]);
      strides[axis] = std::accumulate(own + 1, counts.end(), Index{1}, std::multiplies<Index>());
      if (axes_.reversed[axis]) {
        first += (static_cast<Index>(*own) - 1) * strides[axis];
        strides[axis] = -strides[axis];
      }
    }
    const Index nx = shape()[0];
    parallel_for(block.rows(), std::ssize(values), [&](Index row) {
      const Index y = block.y_of(row) - held_.y.begin;
      const Index z = block.z_of(row) - held_.z.begin;
      for (Index x = 0; x < nx; ++x) {
        values[row * nx + x] =
            held_values_[first + x * strides[0] + y * strides[1] + z * strides[2]];
      }
    });
  }

  ReadSlab read_slab_;
  std::size_t rank_;
  DatasetAxes axes_;
  bool holds_planes_;
  Block held_;
  std::vector<double> held_values_;  ///< In the file's order.
};

}  // namespace

std::unique_ptr<Volume> slab_volume(ReadSlab read, std::size_t rank, const DatasetAxes& axes,
                                    bool holds_planes) {
  return std::make_unique<SlabVolume>(std::move(read), rank, axes, holds_planes);
}

}  // namespace spillway::volume
