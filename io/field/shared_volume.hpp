#pragma once

#include <memory>

#include "io/volume/volume.hpp"

namespace spillway {

/// Lends a volume to what would otherwise own it.
class SharedVolume final : public Volume {
 public:
  explicit SharedVolume(std::shared_ptr<Volume> source) : source_(std::move(source)) {}

  Triple<Index> shape() const override { return source_->shape(); }
  void read(const Block& block, std::span<double> values) override { source_->read(block, values); }

 private:
  std::shared_ptr<Volume> source_;
};

}  // namespace spillway
