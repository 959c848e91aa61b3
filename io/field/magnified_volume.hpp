#pragma once

#include <memory>
#include <vector>

#include "core/parallel.hpp"
#include "io/volume/volume.hpp"

namespace spillway {

/// Each of another volume's cells, cut into so many along each axis.
class MagnifiedVolume final : public Volume {
 public:
  MagnifiedVolume(std::shared_ptr<Volume> source, const Triple<Index>& parts)
      : source_(std::move(source)), parts_(parts) {}

  Triple<Index> shape() const override {
    const Triple<Index> inner = source_->shape();
    return {inner[0] * parts_[0], inner[1] * parts_[1], inner[2] * parts_[2]};
  }

  void read(const Block& block, std::span<double> values) override {
    const Index columns = source_->shape()[0];
    const Block under{{block.y.begin / parts_[1], ceil_div(block.y.end, parts_[1])},
                      {block.z.begin / parts_[2], ceil_div(block.z.end, parts_[2])}};
    whole_.resize(under.rows() * columns);
    source_->read(under, whole_);
    parallel_for(block.rows(), std::ssize(values), [&](Index row) {
      const Index y = block.y_of(row) / parts_[1] - under.y.begin;
      const Index z = block.z_of(row) / parts_[2] - under.z.begin;
      for (Index x = 0; x < columns; ++x) {
        std::fill_n(&values[(row * columns + x) * parts_[0]], parts_[0],
                    whole_[(z * under.y.size() + y) * columns + x]);
      }
    });
  }

 private:
  std::shared_ptr<Volume> source_;
  Triple<Index> parts_;
  std::vector<double> whole_;
};

}  // namespace spillway
