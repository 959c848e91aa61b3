#include "io/formula/recomputed_volume.hpp"

#include <cmath>

#include <fmt/format.h>

#include "core/errors.hpp"
#include "io/field/blocks.hpp"

namespace spillway {
namespace {

class RecomputedVolume final : public Volume {
 public:
  RecomputedVolume(std::unique_ptr<Volume> source, const Grid& grid, Expression formula,
                   std::string name)
      : source_(std::move(source)),
        grid_(grid),
        formula_(std::move(formula)),
        name_(std::move(name)) {}

  Triple<Index> shape() const override { return source_->shape(); }

  void read(const Block& block, std::span<double> values) override {
    constexpr Index piece = 4096;
    const Index nx = shape()[0];
    const Index pieces = ceil_div(nx, piece);
    samples_.resize(values.size());
    source_->read(block, samples_);
    parallel_for(block.rows() * pieces, std::ssize(values), [&](Index item) {
      const Index row = item / pieces;
      const Index first = item % pieces * piece;
      std::vector<double> xs(std::min(piece, nx - first));
      for (Index i = 0; i < std::ssize(xs); ++i) {
        xs[i] = grid_.centre(0, first + i);
      }
      const double y = grid_.centre(1, block.y_of(row));
      const double z = grid_.centre(2, block.z_of(row));
      formula_.evaluate({xs, {&y, 1}, {&z, 1}}, values.subspan(row * nx + first, xs.size()),
                        {&samples_[row * nx + first], xs.size()});
    });
    // A comparison would hide a sample that is no number.
    for (Index i = 0; i < std::ssize(values); ++i) {
      if (!std::isfinite(values[i]) || std::isnan(samples_[i])) {
        refuse(samples_[i], values[i], cell_in(block, nx, i));
      }
    }
  }

 private:
  [[noreturn]] void refuse(double sample, double value, const Triple<Index>& cell) const {
    const std::string place = fmt::format("cell x = {}, y = {}, z = {}", cell[0], cell[1], cell[2]);
    throw InputError(
        std::isnan(sample)
            ? fmt::format("{} holds NaN at {}; every value must be a finite number", name_, place)
            : fmt::format("the formula gives {} at {}, where {} holds {}; it must be finite for "
                          "every value",
                          std::isnan(value) ? "NaN" : fmt::format("{}", value), place, name_,
                          sample));
  }

  std::unique_ptr<Volume> source_;
  Grid grid_;
  Expression formula_;
  std::string name_;
  std::vector<double> samples_;
};

}  // namespace

std::unique_ptr<Volume> recomputed(std::unique_ptr<Volume> source, const Grid& grid,
                                   Expression formula, std::string name) {
  return std::make_unique<RecomputedVolume>(std::move(source), grid, std::move(formula),
                                            std::move(name));
}

}  // namespace spillway
