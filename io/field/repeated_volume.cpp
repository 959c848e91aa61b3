#include "io/field/repeated_volume.hpp"

#include <vector>

#include "core/parallel.hpp"

namespace spillway {
namespace {

/// The least range of source cells that holds the images of `cells`.
Range source_hull(Range cells, Index source_cells) {
  Range hull{source_cells, 0};
  for (Index i = cells.begin; i < cells.end && hull.size() < source_cells; ++i) {
    const Index image = mirror(i, source_cells);
    hull = {std::min(hull.begin, image), std::max(hull.end, image + 1)};
  }
  return hull;
}

class RepeatedVolume final : public Volume {
 public:
  RepeatedVolume(std::unique_ptr<Volume> source, const Triple<Index>& shape)
      : source_(std::move(source)), inner_(source_->shape()), shape_(shape) {}

  Triple<Index> shape() const override { return shape_; }

  bool has_like_planes() const override { return inner_[2] == 1; }

  void read(const Block& block, std::span<double> values) override {
    hold(block);
    parallel_for(block.rows(), std::ssize(values), [&](Index row) {
      const Index y = mirror(block.y_of(row), inner_[1]) - held_.y.begin;
      const Index z = mirror(block.z_of(row), inner_[2]) - held_.z.begin;
      repeat_row(&held_values_[(z * held_.y.size() + y) * inner_[0]], &values[row * shape_[0]]);
    });
  }

 private:
  /// A small source is read once; of a large one, only what the block needs.
  void hold(const Block& block) {
    constexpr Index small_cells = Index{1} << 24;
    const Block needed = cell_count(inner_) <= small_cells ? Block{{0, inner_[1]}, {0, inner_[2]}}
                                                           : Block{source_hull(block.y, inner_[1]),
                                                                   source_hull(block.z, inner_[2])};
    if (needed.y != held_.y || needed.z != held_.z) {
      held_values_.resize(needed.rows() * inner_[0]);
      source_->read(needed, held_values_);
      held_ = needed;
    }
  }

  void repeat_row(const double* source, double* row) const {
    if (inner_[0] == 1) {
      std::fill_n(row, shape_[0], *source);
      return;
    }
    for (Index copy = 0; copy * inner_[0] < shape_[0]; ++copy) {
      if (copy % 2 == 0) {
        std::copy_n(source, inner_[0], row + copy * inner_[0]);
      } else {
        std::reverse_copy(source, source + inner_[0], row + copy * inner_[0]);
      }
    }
  }

  std::unique_ptr<Volume> source_;
  Triple<Index> inner_;
  Triple<Index> shape_;
  Block held_;
  std::vector<double> held_values_;
};

}  // namespace

std::unique_ptr<Volume> repeated(std::unique_ptr<Volume> source, const Triple<Index>& shape) {
  if (source->shape() == shape) {
    return source;
  }
  return std::make_unique<RepeatedVolume>(std::move(source), shape);
}

}  // namespace spillway
