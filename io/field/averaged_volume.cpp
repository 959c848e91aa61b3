#include "io/field/averaged_volume.hpp"

#include <cmath>

#include "io/field/blocks.hpp"

namespace spillway {
namespace {

/// The source's cells that make up each node's, along one axis.
class Overlaps {
 public:
  Overlaps(const CoarseAxis& axis, Index source_cells) : axis_(axis), cells_(source_cells) {}

  Range cells_of(Index node) const {
    const auto [low, high] = span_of(node);
    const auto last = static_cast<double>(cells_ - 1);
    const double reach = axis_.is_linear ? 0 : 0.5;
    const auto first = static_cast<Index>(std::clamp(std::floor(low + reach), 0.0, last));
    return {
        first,
        std::max(first, static_cast<Index>(std::clamp(std::ceil(high - reach), 0.0, last))) + 1};
  }

  Range cells_of(Range nodes) const {
    return {cells_of(nodes.begin).begin, cells_of(nodes.end - 1).end};
  }

  double weight(Index node, Index cell) const {
    const auto [low, high] = span_of(node);
    if (axis_.is_linear && high > low) {
      return (under_hat(cell, high) - under_hat(cell, low)) / (high - low);
    }
    const double from = cell == 0 ? low : std::max(low, static_cast<double>(cell) - 0.5);
    const double to = cell == cells_ - 1 ? high : std::min(high, static_cast<double>(cell) + 0.5);
    return high > low ? (to - from) / (high - low) : 1;
  }

 private:
  /// The integral of a cell's weight in linear interpolation, from its centre to `place`.
  double under_hat(Index cell, double place) const {
    const double away = place - static_cast<double>(cell);
    if (cell == (away < 0 ? 0 : cells_ - 1)) {
      return away;
    }
    const double within = std::clamp(away, -1.0, 1.0);
    return within * (1 - std::abs(within) / 2);
  }

  std::pair<double, double> span_of(Index node) const {
    const double place = axis_.first + static_cast<double>(node) * axis_.step;
    if (axis_.are_cells) {
      const double end = static_cast<double>(cells_) - 0.5;
      return {std::clamp(place - axis_.step / 2, -0.5, end),
              std::clamp(place + axis_.step / 2, -0.5, end)};
    }
    return {node > 0 ? place - axis_.step / 2 : place,
            node + 1 < axis_.nodes ? place + axis_.step / 2 : place};
  }

  CoarseAxis axis_;
  Index cells_;
};

class AveragedVolume final : public Volume {
 public:
  AveragedVolume(std::unique_ptr<Volume> source, const Triple<CoarseAxis>& axes)
      : source_(std::move(source)),
        inner_(source_->shape()),
        shape_{axes[0].nodes, axes[1].nodes, axes[2].nodes},
        y_(axes[1], inner_[1]),
        z_(axes[2], inner_[2]) {
    const Overlaps x(axes[0], inner_[0]);
    for (Index node = 0; node < shape_[0]; ++node) {
      for (Range cells = x.cells_of(node); !cells.empty(); ++cells.begin) {
        columns_.push_back({node, cells.begin, x.weight(node, cells.begin)});
      }
    }
  }

  Triple<Index> shape() const override { return shape_; }

  void read(const Block& block, std::span<double> values) override {
    std::ranges::fill(values, 0);
    const Index plane_cells = block.y.size() * shape_[0];
    for (Index z = block.z.begin; z < block.z.end && plane_cells > 0; ++z) {
      const Range rows = y_.cells_of(block.y);
      for (Range planes = z_.cells_of(z); !planes.empty(); ++planes.begin) {
        const Index first = planes.begin * inner_[1];
        for (const Block& part : blocks_of(inner_, {first + rows.begin, first + rows.end})) {
          add(part, z_.weight(z, planes.begin), block.y,
              values.subspan((z - block.z.begin) * plane_cells, plane_cells));
        }
      }
    }
  }

 private:
  struct Column {
    Index node;
    Index cell;
    double weight;
  };

  /// Adds part of one of the source's planes to some rows of nodes.
  void add(const Block& part, double weight, Range nodes, std::span<double> sums) {
    held_.resize(part.rows() * inner_[0]);
    source_->read(part, held_);
    parallel_for(nodes.size(), std::ssize(held_), [&](Index item) {
      const Index node = nodes.begin + item;
      for (Range rows = y_.cells_of(node).clipped(part.y); !rows.empty(); ++rows.begin) {
        const double* row = &held_[(rows.begin - part.y.begin) * inner_[0]];
        const double row_weight = weight * y_.weight(node, rows.begin);
        for (const Column& column : columns_) {
          sums[item * shape_[0] + column.node] += row_weight * column.weight * row[column.cell];
        }
      }
    });
  }

  std::unique_ptr<Volume> source_;
  Triple<Index> inner_;
  Triple<Index> shape_;
  std::vector<Column> columns_;
  Overlaps y_;
  Overlaps z_;
  std::vector<double> held_;
};

}  // namespace

std::unique_ptr<Volume> averaged(std::unique_ptr<Volume> source, const Triple<CoarseAxis>& axes) {
  return std::make_unique<AveragedVolume>(std::move(source), axes);
}

}  // namespace spillway
