#include "io/field/regridded_volume.hpp"

#include <cmath>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "io/field/resampled_volume.hpp"

namespace spillway {
namespace {

/// Cells that do not divide the model's evenly need means too, or they would not keep its integral.
bool needs_means_along(int axis, const Grid& model, const Grid& grid) {
  const double parts = model.spacing[axis] / grid.spacing[axis];
  if (grid.centring == Centring::cell) {
    return model.spans(axis) && std::abs(parts - std::max(std::round(parts), 1.0)) > 1e-9;
  }
  return model.spans(axis) && grid.spans(axis) &&
         grid.spacing[axis] / model.spacing[axis] > 1 + 1e-9;
}

/// Another volume times a weight along each axis.
class WeightedVolume final : public Volume {
 public:
  WeightedVolume(std::unique_ptr<Volume> source, Triple<std::vector<double>> weights)
      : source_(std::move(source)), weights_(std::move(weights)) {}

  Triple<Index> shape() const override { return source_->shape(); }

  void read(const Block& block, std::span<double> values) override {
    source_->read(block, values);
    const Index nx = shape()[0];
    parallel_for(block.rows(), std::ssize(values), [&](Index row) {
      const double weight = weights_[1][block.y_of(row)] * weights_[2][block.z_of(row)];
      for (Index x = 0; x < nx; ++x) {
        values[row * nx + x] *= weight * weights_[0][x];
      }
    });
  }

 private:
  std::unique_ptr<Volume> source_;
  Triple<std::vector<double>> weights_;
};

}  // namespace

bool needs_means(const Grid& model, const Grid& grid) {
  return std::ranges::any_of(std::array{0, 1, 2},
                             [&](int axis) { return needs_means_along(axis, model, grid); });
}

std::unique_ptr<Volume> regridded(std::unique_ptr<Volume> source, const Grid& model,
                                  const Grid& grid, const Averaging& average) {
  Triple<Index> shape{};
  Triple<double> first{};
  Triple<double> step{};
  Triple<CoarseAxis> axes{};
  for (int axis = 0; axis < 3; ++axis) {
    shape[axis] = model.spans(axis) ? grid.shape[axis] : 1;
    step[axis] = grid.spacing[axis] / model.spacing[axis];
    first[axis] = model.index_at(axis, grid.centre(axis, 0));
    axes[axis] =
        average && needs_means_along(axis, model, grid)
            ? CoarseAxis{shape[axis], std::exchange(first[axis], 0), std::exchange(step[axis], 1),
                         grid.centring == Centring::cell, grid.spacing[axis] < model.spacing[axis]}
            : CoarseAxis{model.shape[axis]};
  }
  if (average && needs_means(model, grid)) {
    source = average(std::move(source), axes);
  }
  return resampled(std::move(source), shape, first, step);
}

std::unique_ptr<Volume> confined(std::unique_ptr<Volume> source, const Grid& model,
                                 const Grid& grid, const Triple<bool>& axes) {
  Triple<std::vector<double>> weights;
  for (int axis = 0; axis < 3; ++axis) {
    weights[axis].assign(grid.shape[axis], 1);
    for (Index cell = 0; cell < grid.shape[axis] && axes[axis]; ++cell) {
      const auto part_below = [&](double place) {
        return std::clamp(grid.index_at(axis, place) + 0.5 - static_cast<double>(cell), 0.0, 1.0);
      };
      const double part = part_below(model.far_face(axis)) - part_below(model.origin[axis]);
      weights[axis][cell] = std::abs(part - std::round(part)) < 1e-9 ? std::round(part) : part;
    }
  }
  return std::make_unique<WeightedVolume>(std::move(source), std::move(weights));
}

}  // namespace spillway
