#include "io/field/resampled_volume.hpp"

#include <cmath>
#include <vector>

#include "core/parallel.hpp"

namespace spillway {
namespace {

/// 64 MiB of the source are held at a time, or four of its rows if that is more.
constexpr Index max_held_cells = Index{1} << 23;

/// A place between source cells `cell` and `cell + 1`.
struct Tap {
  Index cell = 0;
  double fraction = 0;

  /// A cell without weight is never looked at: it may lie past the end, or not be a number.
  template <class ValueOf>
  double interpolate(const ValueOf& value_of) const {
    const double lower = value_of(cell);
    return fraction == 0 ? lower : lower + fraction * (value_of(cell + 1) - lower);
  }
  Index end() const { return cell + (fraction == 0 ? 1 : 2); }
  friend bool operator==(const Tap&, const Tap&) = default;
};

struct AxisMap {
  double first;
  double step;
  Index source_cells;

  Tap tap(Index cell) const {
    const double index = std::clamp(first + static_cast<double>(cell) * step, 0.0,
                                    static_cast<double>(source_cells - 1));
    if (std::abs(index - std::round(index)) <= 1e-9) {
      return {std::llround(index), 0};
    }
    return {static_cast<Index>(index), index - std::floor(index)};
  }

  std::vector<Tap> taps(Range cells) const {
    std::vector<Tap> found(cells.size());
    for (Index i = 0; i < cells.size(); ++i) {
      found[i] = tap(cells.begin + i);
    }
    return found;
  }

  Range source_hull(Range cells) const {
    const Tap front = tap(cells.begin);
    const Tap back = tap(cells.end - 1);
    return {std::min(front.cell, back.cell), std::max(front.end(), back.end())};
  }
};

/// For each tap, the position of the first that equals it. Equal taps are neighbours.
std::vector<Index> first_equals(const std::vector<Tap>& taps) {
  std::vector<Index> firsts(taps.size());
  for (Index i = 1; i < std::ssize(taps); ++i) {
    firsts[i] = taps[i] == taps[i - 1] ? firsts[i - 1] : i;
  }
  return firsts;
}

class ResampledVolume final : public Volume {
 public:
  ResampledVolume(std::unique_ptr<Volume> source, const Triple<Index>& shape,
                  const Triple<double>& first, const Triple<double>& step)
      : source_(std::move(source)),
        inner_(source_->shape()),
        shape_(shape),
        x_taps_(AxisMap{first[0], step[0], inner_[0]}.taps({0, shape[0]})),
        y_map_{first[1], step[1], inner_[1]},
        z_map_{first[2], step[2], inner_[2]} {}

  Triple<Index> shape() const override { return shape_; }

  void read(const Block& block, std::span<double> values) override {
    if (block.rows() == 0) {
      return;
    }
    const Block needed{y_map_.source_hull(block.y), z_map_.source_hull(block.z)};
    if (fits(needed) || block.rows() == 1) {
      hold(needed);
      fill(block, values);
      return;
    }
    // Halving z before y keeps each half's values together.
    Block lower = block;
    Block upper = block;
    Range Block::*const axis = block.z.size() > 1 ? &Block::z : &Block::y;
    (lower.*axis).end = (upper.*axis).begin = (block.*axis).begin + (block.*axis).size() / 2;
    read(lower, values.first(lower.rows() * shape_[0]));
    read(upper, values.subspan(lower.rows() * shape_[0]));
  }

 private:
  bool fits(const Block& block) const { return block.rows() * inner_[0] <= max_held_cells; }

  /// Takes whole planes, or all of the source, where they fit: the next blocks will need them.
  void hold(Block needed) {
    if (held_.contains(needed)) {
      return;
    }
    for (const Range planes : {needed.z, Range{0, inner_[2]}}) {
      if (const Block wider{{0, inner_[1]}, planes}; fits(wider)) {
        needed = wider;
      }
    }
    held_ = {};  // In case reading throws.
    held_values_.clear();
    held_values_.reserve(needed.rows() * inner_[0]);  // Growth by `resize` alone may double it.
    held_values_.resize(needed.rows() * inner_[0]);
    source_->read(needed, held_values_);
    held_ = needed;
  }

  /// Extrusion and padding repeat rows, so each different one is worked out once, and then copied.
  void fill(const Block& block, std::span<double> values) const {
    const std::vector<Tap> y_taps = y_map_.taps(block.y);
    const std::vector<Tap> z_taps = z_map_.taps(block.z);
    const std::vector<Index> first_y = first_equals(y_taps);
    const std::vector<Index> first_z = first_equals(z_taps);
    const Index ny = block.y.size();
    const Index nx = shape_[0];
    const auto original_of = [&](Index row) { return first_z[row / ny] * ny + first_y[row % ny]; };
    std::vector<Index> originals;
    std::vector<Index> copies;
    for (Index row = 0; row < block.rows(); ++row) {
      (original_of(row) == row ? originals : copies).push_back(row);
    }
    parallel_for(std::ssize(originals), std::ssize(originals) * nx, [&](Index item) {
      const Index row = originals[item];
      interpolate_row(y_taps[row % ny], z_taps[row / ny], &values[row * nx]);
    });
    parallel_for(std::ssize(copies), std::ssize(copies) * nx, [&](Index item) {
      std::copy_n(&values[original_of(copies[item]) * nx], nx, &values[copies[item] * nx]);
    });
  }

  void interpolate_row(Tap y_tap, Tap z_tap, double* row) const {
    const Index plane_cells = held_.y.size() * inner_[0];
    y_tap.cell -= held_.y.begin;
    z_tap.cell -= held_.z.begin;
    // Neighbours along a finer output share their two source cells, one odd and one even.
    std::array<std::pair<Index, double>, 2> last{{{-1, 0}, {-1, 0}}};
    const auto blended_at = [&](Index x) {
      auto& known = last[x & 1];
      if (known.first != x) {
        known = {x, z_tap.interpolate([&](Index z) {
                   const double* column = &held_values_[z * plane_cells + x];
                   return y_tap.interpolate([&](Index y) { return column[y * inner_[0]]; });
                 })};
      }
      return known.second;
    };
    for (const Tap& x_tap : x_taps_) {
      *row++ = x_tap.interpolate(blended_at);
    }
  }

  std::unique_ptr<Volume> source_;
  Triple<Index> inner_;
  Triple<Index> shape_;
  std::vector<Tap> x_taps_;
  AxisMap y_map_;
  AxisMap z_map_;
  Block held_;
  std::vector<double> held_values_;
};

}  // namespace

std::unique_ptr<Volume> resampled(std::unique_ptr<Volume> source, const Triple<Index>& shape,
                                  const Triple<double>& first, const Triple<double>& step) {
  if (source->shape() == shape && first == Triple<double>{} && step == Triple<double>{1, 1, 1}) {
    return source;
  }
  return std::make_unique<ResampledVolume>(std::move(source), shape, first, step);
}

}  // namespace spillway
