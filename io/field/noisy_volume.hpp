#pragma once

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "io/volume/volume.hpp"

namespace spillway {

/// Another volume plus uniform noise, which depends on nothing but the seed and a cell's place.
class NoisyVolume final : public Volume {
 public:
  NoisyVolume(std::shared_ptr<Volume> source, double amplitude, std::uint64_t seed)
      : source_(std::move(source)), amplitude_(amplitude), start_(random_bits(seed)) {}

  Triple<Index> shape() const override { return source_->shape(); }

  void read(const Block& block, std::span<double> values) override {
    source_->read(block, values);
    const Triple<Index> cells = shape();
    parallel_for(block.rows(), std::ssize(values), [&](Index row) {
      const Index y = block.y_of(row);
      const Index z = block.z_of(row);
      for (Index x = 0; x < cells[0]; ++x) {
        const std::uint64_t count = (z * cells[1] + y) * cells[0] + x + 1;
        const auto bits = static_cast<double>(random_bits(start_ + count * random_step) >> 11);
        values[row * cells[0] + x] += amplitude_ * (bits * 0x1p-52 - 1);
      }
    });
  }

 private:
  std::shared_ptr<Volume> source_;
  double amplitude_;
  std::uint64_t start_;
};

}  // namespace spillway
