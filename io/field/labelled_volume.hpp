#pragma once

#include <memory>

#include "core/parallel.hpp"
#include "io/volume/volume.hpp"

namespace spillway {

/// A volume, changed in the cells of some labels by other volumes of its shape.
class LabelledVolume final : public Volume {
 public:
  struct Part {
    int label;
    std::shared_ptr<Volume> values;
  };
  enum class Change { replace, add };

  LabelledVolume(std::shared_ptr<Volume> ground, std::shared_ptr<Volume> labels,
                 std::vector<Part> parts, Change change)
      : ground_(std::move(ground)),
        labels_(std::move(labels)),
        parts_(std::move(parts)),
        change_(change) {}

  Triple<Index> shape() const override { return labels_->shape(); }

  void read(const Block& block, std::span<double> values) override {
    const Index nx = shape()[0];
    ground_->read(block, values);
    own_labels_.resize(values.size());
    own_values_.resize(values.size());
    labels_->read(block, own_labels_);
    for (const Part& part : parts_) {
      part.values->read(block, own_values_);
      parallel_for(block.rows(), std::ssize(values), [&](Index row) {
        for (Index cell = row * nx; cell < (row + 1) * nx; ++cell) {
          if (own_labels_[cell] == part.label) {
            values[cell] = own_values_[cell] + (change_ == Change::add ? values[cell] : 0);
          }
        }
      });
    }
  }

 private:
  std::shared_ptr<Volume> ground_;
  std::shared_ptr<Volume> labels_;
  std::vector<Part> parts_;
  Change change_;
  std::vector<double> own_labels_;
  std::vector<double> own_values_;
};

}  // namespace spillway
