#include "io/volume/strided_volume.hpp"

#include "core/parallel.hpp"
#include "io/volume/fingerprint.hpp"
#include "io/volume/mapped_file.hpp"
#include "io/volume/refusal.hpp"

namespace spillway::volume {
namespace {

/// A block can be spread over the whole file, so it is read in parts that span no more than this.
constexpr Index window_bytes = Index{32} << 20;

using Box = Triple<Range>;

class StridedVolume final : public Volume {
 public:
  StridedVolume(const InputFile& file, const StoredArray& array)
      : path_(file.path()), file_(file), array_(array) {
    Index stride = 1;
    for (const int axis : array.fastest_first) {
      strides_[axis] = stride;
      stride *= array.shape[axis];
    }
  }

  Triple<Index> shape() const override { return array_.shape; }

  void read(const Block& block, std::span<double> values) override {
    if (array_.checksum &&
        checksum_of(InputFile(path_), array_.checksum->bytes).crc != array_.checksum->crc) {
      refuse(path_, "is damaged: it fails its checksum; copy or export it again");
    }
    array_.checksum.reset();
    if (block.rows() > 0) {
      read_part({Range{0, array_.shape[0]}, block.y, block.z}, block, values);
    }
  }

 private:
  Index sample_at(Index x, Index y, Index z) const {
    return x * strides_[0] + y * strides_[1] + z * strides_[2];
  }

  Range bytes_spanned(const Box& part) const {
    const Index first = sample_at(part[0].begin, part[1].begin, part[2].begin);
    const Index last = sample_at(part[0].end - 1, part[1].end - 1, part[2].end - 1);
    return {array_.offset + first * array_.type.bytes(),
            array_.offset + (last + 1) * array_.type.bytes()};
  }

  void read_part(const Box& part, const Block& block, std::span<double> values) const {
    const Range bytes = bytes_spanned(part);
    if (bytes.size() <= window_bytes) {
      decode(part, block, values);
      file_.drop_pages(bytes);
      return;
    }
    const int slowest = *std::find_if(array_.fastest_first.rbegin(), array_.fastest_first.rend(),
                                      [&part](int axis) { return part[axis].size() > 1; });
    Box lower = part;
    Box upper = part;
    lower[slowest].end = upper[slowest].begin = part[slowest].begin + part[slowest].size() / 2;
    read_part(lower, block, values);
    read_part(upper, block, values);
  }

  void decode(const Box& part, const Block& block, std::span<double> values) const {
    const Range xs = part[0];
    const Range ys = part[1];
    const Range zs = part[2];
    const Index rows = ys.size() * zs.size();
    // Rows are taken in the file's order, so that neighbours share cache lines.
    const bool y_is_faster = strides_[1] <= strides_[2];
    parallel_for(rows, rows * xs.size(), [&](Index row) {
      const Index y = ys.begin + (y_is_faster ? row % ys.size() : row / zs.size());
      const Index z = zs.begin + (y_is_faster ? row / ys.size() : row % zs.size());
      const Index block_row = (z - block.z.begin) * block.y.size() + (y - block.y.begin);
      decode_samples(array_.type, file_.data() + array_.offset, sample_at(xs.begin, y, z),
                     strides_[0],
                     values.subspan(block_row * array_.shape[0] + xs.begin, xs.size()));
    });
  }

  std::filesystem::path path_;
  MappedFile file_;
  StoredArray array_;
  Triple<Index> strides_{};  ///< In samples.
};

}  // namespace

std::unique_ptr<Volume> open_strided(const InputFile& file, const StoredArray& array) {
  file.require_bytes(array.offset, array.bytes());
  return std::make_unique<StridedVolume>(file, array);
}

}  // namespace spillway::volume
