#pragma once

#include "core/parallel.hpp"
#include "io/formula/grid_formula.hpp"

namespace spillway {

/// A formula in x, y and z at a grid's cell centres, with the shape that GridFormula gives it.
class ExpressionVolume final : public Volume {
 public:
  explicit ExpressionVolume(formula::GridFormula formula) : formula_(std::move(formula)) {}

  Triple<Index> shape() const override { return formula_.shape(); }

  void read(const Block& block, std::span<double> values) override {
    const formula::BlockValues out{block, shape()[0], values};
    const std::vector<formula::CellBox> boxes = out.boxes();
    parallel_for(std::ssize(boxes), std::ssize(values), [&](Index box) {
      formula_.fill(boxes[box], {1, 1, 1}, out);
    });
  }

 private:
  formula::GridFormula formula_;
};

}  // namespace spillway
