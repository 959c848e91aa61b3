#pragma once

#include <cmath>

#include "core/grid.hpp"
#include "engine/ranks.hpp"
#include "io/field/blocks.hpp"

namespace spillway::propagation {

/// Some evenly spread samples of the velocity, enough to estimate errors along a path.
class VelocitySketch {
 public:
  VelocitySketch() = default;
  /// `model` places the samples that `take` will be shown.
  explicit VelocitySketch(const Grid& model) : model_(model) {
    constexpr double most_samples = 65'536;
    Triple<int> axes{0, 1, 2};
    std::ranges::sort(axes, {}, [&](int axis) { return model.shape[axis]; });
    double room = most_samples;
    for (int done = 0; done < 3; ++done) {
      const Index samples = model.shape[axes[done]];
      strides_[axes[done]] = ceil_div(samples, std::llround(std::pow(room, 1.0 / (3 - done))));
      counts_[axes[done]] = ceil_div(samples, strides_[axes[done]]);
      room /= static_cast<double>(counts_[axes[done]]);
    }
  }

  /// Each rank is shown its portion of the rows, in order.
  void take(const Block& block, std::span<const double> values) {
    const Index columns = model_.shape[0];
    for (Index row = 0; row < block.rows(); ++row) {
      const Triple<Index> first = cell_in(block, columns, row * columns);
      const bool kept = first[1] % strides_[1] == 0 && first[2] % strides_[2] == 0;
      for (Index x = 0; kept && x < columns; x += strides_[0]) {
        values_.push_back(values[row * columns + x]);
      }
    }
  }

  /// Takes all its samples from `velocity_in(cell)` instead, on every rank.
  template <class VelocityIn>
  void sample(const VelocityIn& velocity_in) {
    for (Index i = 0; i < cell_count(counts_); ++i) {
      values_.push_back(velocity_in(Triple<Index>{i % counts_[0] * strides_[0],
                                                  i / counts_[0] % counts_[1] * strides_[1],
                                                  i / counts_[0] / counts_[1] * strides_[2]}));
    }
  }

  void join(Ranks& ranks) {
    std::string all;
    for (const std::string& part : ranks.gather(bytes_of<double>(values_))) {
      all += part;
    }
    values_ = ranks.from_lead(values_in<double>(all));
  }

  /// The nearest sample.
  double at(const Triple<double>& position) const {
    Index sample = 0;
    for (const int axis : {2, 1, 0}) {
      const double index =
          model_.index_at(axis, position[axis]) / static_cast<double>(strides_[axis]);
      sample = sample * counts_[axis] +
               std::llround(std::clamp(index, 0.0, static_cast<double>(counts_[axis] - 1)));
    }
    return values_[sample];
  }

 private:
  Grid model_;
  Triple<Index> strides_{};
  Triple<Index> counts_{};
  std::vector<double> values_;
};

}  // namespace spillway::propagation
