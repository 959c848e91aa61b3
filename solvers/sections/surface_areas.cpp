#include "solvers/sections/surface_areas.hpp"

#include <cmath>
#include <map>

#include "io/field/blocks.hpp"
#include "solvers/sections/staircase.hpp"

namespace spillway {
namespace {

using Voxel = Triple<Index>;

/// The labels of a block's rows, and of those around it.
class LabelRows {
 public:
  LabelRows(std::shared_ptr<Volume> labels, const Triple<bool>& periodic)
      : labels_(std::move(labels)),
        shape_(labels_->shape()),
        periodic_(periodic),
        chunk_rows_(std::clamp<Index>((Index{1} << 20) / shape_[0], 1, shape_[1])) {}

  void surround(const Block& block) {
    around_ = {{block.y.begin - margin(1), block.y.end + margin(1)},
               {block.z.begin - margin(2), block.z.end + margin(2)}};
    rows_.assign(around_.rows(), nullptr);
    std::vector<bool> is_near(shape_[2]);
    for (Index z = around_.z.begin; z < around_.z.end; ++z) {
      is_near[wrap(z, shape_[2])] = true;
    }
    // The next plane needs all of these planes again, but a flat grid has none.
    std::erase_if(chunks_, [&](const auto& chunk) {
      const auto [z, y] = chunk.first;
      return !is_near[z] || (shape_[2] == 1 && y + chunk_rows_ < around_.y.begin);
    });
    for (Index row = 0; row < around_.rows(); ++row) {
      if (holds(1, around_.y_of(row)) && holds(2, around_.z_of(row))) {
        rows_[row] =
            read_row(wrap(around_.y_of(row), shape_[1]), wrap(around_.z_of(row), shape_[2]));
      }
    }
  }

  /// Null beyond the grid.
  const std::uint8_t* row(Index y, Index z) const {
    return around_.y.contains(y) && around_.z.contains(z)
               ? rows_[(z - around_.z.begin) * around_.y.size() + y - around_.y.begin]
               : nullptr;
  }

  /// -1 beyond the grid.
  int at(const Voxel& cell) const {
    const std::uint8_t* labels = row(cell[1], cell[2]);
    if (labels == nullptr || !holds(0, cell[0])) {
      return -1;
    }
    return labels[Range{0, shape_[0]}.contains(cell[0]) ? cell[0] : wrap(cell[0], shape_[0])];
  }

 private:
  Index margin(int axis) const { return shape_[axis] > 1 ? step_reach + 1 : 0; }
  bool holds(int axis, Index i) const {
    return periodic_[axis] || Range{0, shape_[axis]}.contains(i);
  }

  const std::uint8_t* read_row(Index y, Index z) {
    const Index first = y / chunk_rows_ * chunk_rows_;
    std::vector<std::uint8_t>& chunk = chunks_[{z, first}];
    if (chunk.empty()) {
      const Block block{{first, std::min(first + chunk_rows_, shape_[1])}, {z, z + 1}};
      values_.resize(block.rows() * shape_[0]);
      labels_->read(block, values_);
      chunk.resize(values_.size());
      parallel_for(block.rows(), std::ssize(values_), [&](Index row) {
        std::transform(&values_[row * shape_[0]], &values_[row * shape_[0]] + shape_[0],
                       &chunk[row * shape_[0]],
                       [](double label) { return static_cast<std::uint8_t>(label); });
      });
    }
    return &chunk[(y - first) * shape_[0]];
  }

  std::shared_ptr<Volume> labels_;
  Triple<Index> shape_;
  Triple<bool> periodic_;
  Index chunk_rows_;
  std::map<std::pair<Index, Index>, std::vector<std::uint8_t>> chunks_;  ///< By z and first y.
  std::vector<double> values_;
  Block around_{};
  std::vector<const std::uint8_t*> rows_;
};

class SurfaceAreas final : public Volume {
 public:
  SurfaceAreas(std::shared_ptr<Volume> labels, const Grid& grid, const Triple<bool>& periodic,
               CountedFaces counted)
      : labels_(std::move(labels), periodic), grid_(grid), counted_(std::move(counted)) {}

  Triple<Index> shape() const override { return grid_.shape; }

  void read(const Block& block, std::span<double> values) override {
    const Index nx = grid_.shape[0];
    labels_.surround(block);
    parallel_for(block.rows(), std::ssize(values), [&](Index row) {
      const Index y = block.y_of(row);
      const Index z = block.z_of(row);
      const std::uint8_t* own = labels_.row(y, z);
      std::array beside{labels_.row(y - 1, z), labels_.row(y + 1, z), labels_.row(y, z - 1),
                        labels_.row(y, z + 1)};
      std::ranges::replace(beside, nullptr, own);
      for (Index x = 0; x < nx; ++x) {
        const bool is_buried =
            x > 0 && x + 1 < nx && own[x - 1] == own[x] && own[x + 1] == own[x] &&
            std::ranges::all_of(beside,
                                [&](const std::uint8_t* other) { return other[x] == own[x]; });
        values[row * nx + x] = is_buried ? 0 : area_of({x, y, z});
      }
    });
  }

 private:
  double area_of(const Voxel& cell) const {
    const int own = labels_.at(cell);
    double voxel = 0;
    double surface = 0;
    for (int face = 0; face < 6; ++face) {
      const int axis = face / 2;
      const Index outwards = face % 2 == 0 ? -1 : 1;
      Voxel beyond = cell;
      beyond[axis] += outwards;
      const int other = labels_.at(beyond);
      const auto kind =
          other < 0 ? CountedFaces::none : counted_.kinds[own * counted_.is_void.size() + other];
      if (kind == CountedFaces::none) {
        continue;
      }
      const auto is_inside = [&](int label) {
        return kind == CountedFaces::exposed ? !counted_.is_void[label] : label == own;
      };
      const Staircase<LabelRows, decltype(is_inside)> stairs{labels_, is_inside, cell, axis,
                                                             outwards};
      voxel += 1 / grid_.spacing[axis];
      surface += 1 / (grid_.spacing[axis] * stairs.stretch(grid_.spacing));
    }
    return voxel > 0 ? std::max(std::round(whole_area * surface / voxel), 1.0) : 0;
  }

  LabelRows labels_;
  Grid grid_;
  CountedFaces counted_;
};

}  // namespace

std::unique_ptr<Volume> surface_areas(std::shared_ptr<Volume> labels, const Grid& grid,
                                      const Triple<bool>& periodic, CountedFaces counted) {
  return std::make_unique<SurfaceAreas>(std::move(labels), grid, periodic, std::move(counted));
}

}  // namespace spillway
