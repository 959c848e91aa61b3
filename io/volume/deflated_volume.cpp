#include "io/volume/deflated_volume.hpp"

#include "core/parallel.hpp"

namespace spillway::volume {
namespace {

class DeflatedVolume final : public Volume {
 public:
  DeflatedVolume(Inflater stream, const StoredArray& array)
      : stream_(std::move(stream)), array_(array), bytes_(array.type.bytes()) {}

  Triple<Index> shape() const override { return array_.shape; }

  void read(const Block& block, std::span<double> values) override {
    if (!verified_) {
      stream_.verify(array_.offset + array_.bytes());
      verified_ = true;
    }
    if (array_.fastest_first[0] == 0) {
      read_rows(block, values);
    } else if (block.rows() > 0) {
      read_columns(block, values);
    }
  }

 private:
  void read_rows(const Block& block, std::span<double> values) {
    const auto [nx, ny, nz] = array_.shape;
    const Index count = block.y.size() * nx;
    held_bytes_.resize(count * bytes_);
    for (Index z = block.z.begin; z < block.z.end; ++z) {
      stream_.read(array_.offset + (z * ny + block.y.begin) * nx * bytes_, held_bytes_);
      decode_samples(array_.type, held_bytes_.data(), 0, 1,
                     values.subspan((z - block.z.begin) * count, count));
    }
  }

  /// Any one plane is spread over the whole stream, so each pass through it keeps many.
  void read_columns(const Block& block, std::span<double> values) {
    constexpr Index most_held_bytes = Index{256} << 20;
    const Index nx = array_.shape[0];
    const Index ny = array_.shape[1];
    const Index nz = array_.shape[2];
    if (block.z.clipped(held_) != block.z) {
      const Range planes = planes_holding(block, shape(), most_held_bytes / (nx * ny * bytes_)).z;
      const Index column_bytes = planes.size() * bytes_;
      held_ = {};  // In case reading throws.
      held_bytes_.resize(nx * ny * column_bytes);
      for (Index column = 0; column < nx * ny; ++column) {
        stream_.read(array_.offset + (column * nz + planes.begin) * bytes_,
                     std::span(held_bytes_).subspan(column * column_bytes, column_bytes));
      }
      held_ = planes;
    }
    parallel_for(block.rows(), std::ssize(values), [&](Index row) {
      const Index y = block.y_of(row);
      const Index z = block.z_of(row);
      decode_samples(array_.type, held_bytes_.data(), y * held_.size() + z - held_.begin,
                     ny * held_.size(), values.subspan(row * nx, nx));
    });
  }

  Inflater stream_;
  StoredArray array_;
  Index bytes_;  ///< Of a sample.
  bool verified_ = false;
  Range held_;
  std::vector<std::byte> held_bytes_;
};

}  // namespace

std::unique_ptr<Volume> open_deflated(Inflater stream, const StoredArray& array) {
  return std::make_unique<DeflatedVolume>(std::move(stream), array);
}

}  // namespace spillway::volume
