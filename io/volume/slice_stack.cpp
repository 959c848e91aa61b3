#include <set>

#include "core/scan.hpp"
#include "io/volume/array_axes.hpp"
#include "io/volume/formats.hpp"
#include "io/volume/refusal.hpp"
#include "io/volume/slice_series.hpp"

namespace spillway::volume {
namespace {

OpenedFile open_slice(const std::filesystem::path& path) {
  return has_png_extension(path) ? open_png({path}) : open_tiff_slice(path);
}

/// One file to a slice, of which one is open at a time.
class SliceStack final : public Volume {
 public:
  explicit SliceStack(std::vector<std::filesystem::path> files) : files_(std::move(files)) {
    OpenedFile first = open_slice(files_.front());
    shape_ = {first.samples->shape()[0], first.samples->shape()[1], std::ssize(files_)};
    header_ = std::move(first.header);
    require_usable_shape(files_.front().parent_path(), shape_);
    // A bad slice is better found now than after reading all that come before it.
    Scan scan(shape_[2]);
    for (Index z = 0; z < shape_[2]; ++z) {
      turn_to(z);
      scan.advance(1);
    }
  }

  /// The first slice's.
  const FileHeader& header() const { return header_; }
  Triple<Index> shape() const override { return shape_; }

  void read(const Block& block, std::span<double> values) override {
    const Index slice_values = shape_[0] * block.y.size();
    for (Index z = block.z.begin; z < block.z.end; ++z) {
      if (z != current_slice_) {
        turn_to(z);
      }
      current_->read({block.y, {0, 1}},
                     values.subspan((z - block.z.begin) * slice_values, slice_values));
    }
  }

 private:
  void turn_to(Index z) {
    OpenedFile slice = open_slice(files_[z]);
    const Triple<Index> found = slice.samples->shape();
    if (found[2] != 1) {
      refuse(files_[z],
             "holds {} images, but each file in a folder must be one slice; name this file "
             "itself, or move it out of the folder",
             found[2]);
    }
    if (found[0] != shape_[0] || found[1] != shape_[1]) {
      refuse(files_[z], "is {} x {}, but {} is {} x {}; keep only slices of one size in the folder",
             found[0], found[1], files_.front().filename().string(), shape_[0], shape_[1]);
    }
    if (slice.header.scale != header_.scale || slice.header.offset != header_.offset) {
      refuse(files_[z], "has its values on another scale than {}; export all the slices alike",
             files_.front().filename().string());
    }
    current_ = std::move(slice.samples);
    current_slice_ = z;
  }

  std::vector<std::filesystem::path> files_;
  Triple<Index> shape_{};
  FileHeader header_;
  Index current_slice_ = 0;
  std::unique_ptr<Volume> current_;
};

}  // namespace

OpenedFile open_slices(const VolumeFile& request) {
  const std::vector<std::filesystem::path> files = slice_files(request.file);
  // An OME set knows its own order and its members, unless a pattern picks some of them.
  if (!request.in_stored_order && open_slice(files.front()).header.is_in_set) {
    OpenedFile set = open_tiff({files.front()});
    const std::vector<std::filesystem::path>& members = set.header.files;
    if (std::set(members.begin(), members.end()) == std::set(files.begin(), files.end())) {
      set.header.rearranges = members != files;
      return set;
    }
  }
  const std::string doubt = check_series(request.file, files);
  auto stack = std::make_unique<SliceStack>(files);
  FileHeader header = stack->header();
  header.files = files;
  if (!doubt.empty()) {
    header.warnings.push_back(doubt);
  }
  return {std::move(stack), std::move(header)};
}

}  // namespace spillway::volume
