#include "io/field/cropped_volume.hpp"

#include <vector>

namespace spillway {
namespace {

class CroppedVolume final : public Volume {
 public:
  CroppedVolume(std::unique_ptr<Volume> source, const Triple<Range>& box)
      : source_(std::move(source)), box_(box) {}

  Triple<Index> shape() const override { return {box_[0].size(), box_[1].size(), box_[2].size()}; }

  void read(const Block& block, std::span<double> values) override {
    // The source's rows may be far longer, so they are read a few at a time.
    constexpr Index most_cells = Index{1} << 21;
    const Index width = source_->shape()[0];
    const Index rows = std::clamp<Index>(most_cells / width, 1, block.y.size());
    const Index planes = std::max<Index>(most_cells / width / block.y.size(), 1);
    auto next = values.begin();
    for (Index z = block.z.begin; z < block.z.end; z += planes) {
      for (Index y = block.y.begin; y < block.y.end; y += rows) {
        const Block part{in_source(block.y.clipped({y, y + rows}), 1),
                         in_source(block.z.clipped({z, z + planes}), 2)};
        whole_rows_.resize(part.rows() * width);
        source_->read(part, whole_rows_);
        for (Index row = 0; row < part.rows(); ++row) {
          next = std::copy_n(&whole_rows_[row * width + box_[0].begin], box_[0].size(), next);
        }
      }
    }
  }

 private:
  Range in_source(Range cells, int axis) const {
    return {box_[axis].begin + cells.begin, box_[axis].begin + cells.end};
  }

  std::unique_ptr<Volume> source_;
  Triple<Range> box_;
  std::vector<double> whole_rows_;
};

}  // namespace

std::unique_ptr<Volume> cropped(std::unique_ptr<Volume> source, const Triple<Range>& box) {
  return std::make_unique<CroppedVolume>(std::move(source), box);
}

}  // namespace spillway
