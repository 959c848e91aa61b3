#include "io/formula/painted_volume.hpp"

#include <atomic>
#include <cmath>

#include <fmt/format.h>

#include "core/errors.hpp"
#include "io/field/blocks.hpp"

namespace spillway {

PaintedVolume::PaintedVolume(std::unique_ptr<Volume> ground, const Grid& grid,
                             std::vector<Paint> paints)
    : ground_(std::move(ground)),
      grid_(grid),
      paints_(std::move(paints)),
      showing_(paints_.size(), Showing::nowhere) {}

void PaintedVolume::apply(std::size_t number, const Block& block, std::span<double> values) {
  const Paint& paint = paints_[number];
  const Block part{block.y.clipped(paint.bounds[1]), block.z.clipped(paint.bounds[2])};
  const Range columns = paint.bounds[0];
  if (part.rows() == 0 || columns.empty()) {
    return;
  }
  std::vector<double> xs(columns.size());
  for (Index i = 0; i < columns.size(); ++i) {
    xs[i] = grid_.centre(0, columns.begin + i);
  }
  std::atomic<bool> painted = false;
  std::atomic<bool> failed = false;
  parallel_for(part.rows(), part.rows() * columns.size(), [&](Index row) {
    const double y = grid_.centre(1, part.y_of(row));
    const double z = grid_.centre(2, part.z_of(row));
    thread_local std::vector<double> inside;
    inside.resize(xs.size());
    if (paint.mesh) {
      paint.mesh->fill(columns.begin, part.y_of(row), part.z_of(row), inside);
    } else {
      paint.inside.evaluate({xs, {&y, 1}, {&z, 1}}, inside);
    }
    const Index first =
        ((part.z_of(row) - block.z.begin) * block.y.size() + part.y_of(row) - block.y.begin) *
            grid_.shape[0] +
        columns.begin;
    bool any = false;
    for (Index i = 0; i < columns.size(); ++i) {
      if (inside[i] != 0) {
        values[first + i] = paint.value;
        topmost_[first + i] = static_cast<int>(number);
        any = true;
      }
    }
    if (any && !painted) {
      painted = true;
    }
    if (std::ranges::any_of(inside, [](double value) { return std::isnan(value); })) {
      failed = true;
    }
  });
  if (failed) {
    throw InputError(
        fmt::format("\"{:.200}\" gives NaN in some cells; it must be true or false in all",
                    paint.inside.text()));
  }
  showing_[number] = std::max(showing_[number], painted ? Showing::covered : Showing::nowhere);
}

void PaintedVolume::read(const Block& block, std::span<double> values) {
  ground_->read(block, values);
  topmost_.assign(values.size(), -1);
  for (std::size_t paint = 0; paint < paints_.size(); ++paint) {
    apply(paint, block, values);
  }
  for (const int paint : topmost_) {
    if (paint >= 0) {
      showing_[paint] = Showing::somewhere;
    }
  }
}

PaintedVolume::Showing PaintedVolume::showing_of(std::size_t paint) {
  const formula::CellBox& bounds = paints_[paint].bounds;
  const Index planes = formula::cells_in(bounds) > 0 ? bounds[2].size() : 0;
  std::vector<double> values;
  Scan scan(planes);
  // A shape is widest in its middle, so the search starts there.
  for (Index i = 0; i < planes && showing_[paint] != Showing::somewhere; ++i, scan.advance(1)) {
    const Index first_row = (bounds[2].begin + (planes / 2 + i) % planes) * grid_.shape[1];
    for (const Block& block :
         blocks_of(grid_.shape, {first_row + bounds[1].begin, first_row + bounds[1].end})) {
      values.resize(block.rows() * grid_.shape[0]);
      read(block, values);
    }
  }
  return showing_[paint];
}

}  // namespace spillway
