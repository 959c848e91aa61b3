#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "io/volume/volume.hpp"

namespace spillway {

/// Volumes that are read side by side. One with a single cell along an axis stands for all there.
class VolumeSet {
 public:
  /// Sees some cells of a row, counted within the block, in which each volume keeps its value.
  using RunVisitor = std::function<void(Index row, Range columns, std::span<const double> values)>;

  explicit VolumeSet(std::vector<std::shared_ptr<Volume>> volumes);

  const Triple<Index>& shape() const { return shape_; }
  /// Several threads visit rows at once.
  void visit(const Block& block, const RunVisitor& visit_run) const;

 private:
  std::vector<std::shared_ptr<Volume>> volumes_;
  Triple<Index> shape_{1, 1, 1};
  /// Copies share these, as they do the volumes.
  std::shared_ptr<std::vector<std::vector<double>>> rooms_ =
      std::make_shared<std::vector<std::vector<double>>>();
};

/// A function of the values that some volumes have in each cell. Any thread may call it.
std::unique_ptr<Volume> combined(VolumeSet volumes,
                                 std::function<double(std::span<const double>)> combine);

}  // namespace spillway
