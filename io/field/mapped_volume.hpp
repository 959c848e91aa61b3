#pragma once

#include <cmath>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "io/volume/volume.hpp"

namespace spillway {

/// What a mapping returns for a value that it cannot accept.
inline constexpr double refused_value = std::numeric_limits<double>::quiet_NaN();

/// Words the refusal of a value that was found at `cell`.
using ExplainRefusal = std::function<std::string(double value, const std::string& cell)>;

/// Another volume's values, each passed through `Map`. Reading throws InputError at the first
/// one that it refuses.
template <class Map>
class MappedVolume final : public Volume {
 public:
  MappedVolume(std::unique_ptr<Volume> source, Map map, ExplainRefusal explain)
      : source_(std::move(source)), map_(std::move(map)), explain_(std::move(explain)) {}

  Triple<Index> shape() const override { return source_->shape(); }

  void read(const Block& block, std::span<double> values) override {
    source_->read(block, values);
    const Index nx = shape()[0];
    std::vector<Index> refused_at(block.rows());
    parallel_for(block.rows(), std::ssize(values),
                 [&](Index row) { refused_at[row] = map_row(values.subspan(row * nx, nx)); });
    for (Index row = 0; row < block.rows(); ++row) {
      if (const Index x = refused_at[row]; x < nx) {
        throw InputError(
            explain_(values[row * nx + x], "cell x = " + std::to_string(x) +
                                               ", y = " + std::to_string(block.y_of(row)) +
                                               ", z = " + std::to_string(block.z_of(row))));
      }
    }
  }

 private:
  /// Returns how many values it accepted; the next is left as it was.
  Index map_row(std::span<double> row) const {
    Index accepted = 0;
    for (double& value : row) {
      const double image = map_(value);
      if (std::isnan(image)) {
        break;
      }
      value = image;
      ++accepted;
    }
    return accepted;
  }

  std::unique_ptr<Volume> source_;
  Map map_;
  ExplainRefusal explain_;
};

template <class Map>
std::unique_ptr<Volume> mapped(std::unique_ptr<Volume> source, Map map, ExplainRefusal explain) {
  return std::make_unique<MappedVolume<Map>>(std::move(source), std::move(map), std::move(explain));
}

}  // namespace spillway
