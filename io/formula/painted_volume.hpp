#pragma once

#include <memory>

#include "io/formula/grid_formula.hpp"
#include "io/mesh/mesh_rows.hpp"

namespace spillway {

/// A value for the cells at whose centres a formula is not 0.
struct Paint {
  Expression inside;
  formula::CellBox bounds;  ///< It paints no cell outside these.
  double value;
  std::shared_ptr<const MeshRows> mesh;  ///< If there is one, it stands for the formula.
};

/// A volume on a grid, with paints over it in their order.
class PaintedVolume final : public Volume {
 public:
  PaintedVolume(std::unique_ptr<Volume> ground, const Grid& grid, std::vector<Paint> paints);

  Triple<Index> shape() const override { return grid_.shape; }
  /// Throws InputError where a paint's formula is not a number.
  void read(const Block& block, std::span<double> values) override;

  enum class Showing { nowhere, covered, somewhere };
  /// Where a paint shows. It reads only as much as it needs to, beyond what has been read.
  Showing showing_of(std::size_t paint);

 private:
  void apply(std::size_t number, const Block& block, std::span<double> values);

  std::unique_ptr<Volume> ground_;
  Grid grid_;
  std::vector<Paint> paints_;
  std::vector<Showing> showing_;
  std::vector<int> topmost_;  ///< The last paint on each cell of a block, or -1.
};

}  // namespace spillway
