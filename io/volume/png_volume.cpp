#include <png.h>

#include "core/text.hpp"
#include "io/volume/formats.hpp"
#include "io/volume/input_file.hpp"
#include "io/volume/refusal.hpp"
#include "io/volume/samples.hpp"

namespace spillway::volume {
namespace {

/// libpng's simple interface would change the values by the file's gamma.
class PngVolume final : public Volume {
 public:
  explicit PngVolume(const std::filesystem::path& path) : file_(path) {
    png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, &file_, refuse_png,
                                  [](png_structp, png_const_charp) {});
    info_ = png_create_info_struct(png_);
  }
  ~PngVolume() override { png_destroy_read_struct(&png_, &info_, nullptr); }

  /// Follows the constructor, so that the destructor runs if it throws.
  FileHeader read_header() {
    constexpr double most_bytes = 0x1p31;
    if (info_ == nullptr) {
      throw std::bad_alloc();
    }
    png_set_read_fn(png_, this, take_bytes);
    png_read_info(png_, info_);
    png_set_packing(png_);
    png_set_strip_alpha(png_);
    png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    if (static_cast<double>(row_bytes()) * static_cast<double>(shape()[1]) > most_bytes) {
      refuse(file_.path(), "is a slice of over {}; export it as TIFF", format_bytes(most_bytes));
    }
    FileHeader header;
    if (has_shuffled_greys()) {
      header.warnings.emplace_back(
          "has a palette of greys, and its voxels are taken as their places in that; if they are "
          "meant as grey levels, export it as greyscale");
    }
    return header;
  }

  Triple<Index> shape() const override {
    return {png_get_image_width(png_, info_), png_get_image_height(png_, info_), 1};
  }

  void read(const Block& block, std::span<double> values) override {
    if (!pixels_) {
      decode();
    }
    const SampleType type{SampleKind::unsigned_integer, png_get_bit_depth(png_, info_),
                          std::endian::big};
    const Index channels = png_get_channels(png_, info_);
    const Index nx = shape()[0];
    std::vector<double> other(nx);
    for (Index row = 0; row < block.rows(); ++row) {
      const std::byte* pixels = &pixels_[(block.y.begin + row) * row_bytes()];
      const std::span<double> own = values.subspan(row * nx, nx);
      decode_samples(type, pixels, 0, channels, own);
      for (Index channel = 1; channel < channels; ++channel) {
        decode_samples(type, pixels, channel, channels, other);
        if (!std::ranges::equal(own, other)) {
          refuse(file_.path(),
                 "is in colour, but a voxel needs one value; convert it to greyscale");
        }
      }
    }
  }

 private:
  [[noreturn]] static void refuse_png(png_structp png, png_const_charp reason) {
    refuse(static_cast<const InputFile*>(png_get_error_ptr(png))->path(),
           "cannot be read as PNG: {}; copy or export it again", reason);
  }

  static void take_bytes(png_structp png, png_bytep into, std::size_t count) {
    PngVolume& volume = *static_cast<PngVolume*>(png_get_io_ptr(png));
    std::ranges::copy(volume.file_.read(volume.taken_, count), into);
    volume.taken_ += count;
  }

  Index row_bytes() const { return static_cast<Index>(png_get_rowbytes(png_, info_)); }

  bool has_shuffled_greys() const {
    png_colorp colours = nullptr;
    int count = 0;
    if (png_get_color_type(png_, info_) != PNG_COLOR_TYPE_PALETTE ||
        png_get_PLTE(png_, info_, &colours, &count) == 0) {
      return false;
    }
    bool shuffled = false;
    for (int entry = 0; entry < count; ++entry) {
      if (colours[entry].red != colours[entry].green || colours[entry].red != colours[entry].blue) {
        return false;
      }
      shuffled = shuffled || colours[entry].red != entry;
    }
    return shuffled;
  }

  void decode() {
    // Not a vector, which would touch all the memory that a damaged header asks for.
    auto pixels = std::make_unique_for_overwrite<std::byte[]>(shape()[1] * row_bytes());
    std::vector<png_bytep> rows(shape()[1]);
    for (Index y = 0; y < shape()[1]; ++y) {
      rows[y] = reinterpret_cast<png_bytep>(&pixels[y * row_bytes()]);
    }
    png_read_image(png_, rows.data());
    png_read_end(png_, nullptr);
    pixels_ = std::move(pixels);
  }

  InputFile file_;
  std::uint64_t taken_ = 0;
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
  std::unique_ptr<std::byte[]> pixels_;
};

}  // namespace

OpenedFile open_png(const VolumeFile& request) {
  auto volume = std::make_unique<PngVolume>(request.file);
  FileHeader header = volume->read_header();
  return {std::move(volume), std::move(header)};
}

}  // namespace spillway::volume
