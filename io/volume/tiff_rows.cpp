#include "io/volume/tiff_rows.hpp"

#include <libdeflate.h>

#include "io/volume/refusal.hpp"

namespace spillway::volume {

TiffRows::TiffRows(TiffFile& tiff, std::string name)
    : tiff_(tiff),
      name_(std::move(name)),
      page_(prepare_page(tiff)),
      pieces_(std::make_unique_for_overwrite<std::byte[]>(
          page_.planes_read() * page_.pieces_across() * page_.piece_bytes(0))) {}

void TiffRows::read(Index y, std::span<double> values) {
  if (const Index band = y / page_.piece_height; band != loaded_band_) {
    load(band);
  }
  decode(y, 0, values);
  for (Index channel = 1; channel < page_.colour_channels; ++channel) {
    other_channel_.resize(values.size());
    decode(y, channel, other_channel_);
    if (!std::equal(values.begin(), values.end(), other_channel_.begin())) {
      refuse(tiff_.path(),
             "is in colour, but a voxel needs one value; convert it to greyscale (ImageJ: Image > "
             "Type > 8-bit; tifffile: photometric=\"minisblack\")");
    }
  }
}

void TiffRows::load(Index band) {
  loaded_band_.reset();
  const Index bytes = page_.piece_bytes(band);
  for (Index plane = 0; plane < page_.planes_read(); ++plane) {
    for (Index column = 0; column < page_.pieces_across(); ++column) {
      const auto number = static_cast<std::uint32_t>(
          (plane * page_.bands() + band) * page_.pieces_across() + column);
      read_piece(number, std::span(piece(plane, column), bytes));
    }
  }
  loaded_band_ = band;
}

void TiffRows::read_piece(std::uint32_t number, std::span<std::byte> into) {
  const auto compression = tiff_.tag<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  // libtiff stops once it has enough bytes, and so never reaches Deflate's checksum.
  if ((compression == COMPRESSION_ADOBE_DEFLATE || compression == COMPRESSION_DEFLATE) &&
      tiff_.tag<std::uint16_t>(TIFFTAG_FILLORDER, FILLORDER_MSB2LSB) == FILLORDER_MSB2LSB) {
    if (inflate_piece(number) < into.size()) {
      refuse(tiff_.path(),
             "{} is damaged: it does not unpack, or fails its checksum; copy or export it again",
             name_);
    }
    if (tiff_.tag<std::uint16_t>(TIFFTAG_PREDICTOR, PREDICTOR_NONE) == PREDICTOR_NONE &&
        (page_.type.bits <= 8 || TIFFIsByteSwapped(tiff_.get()) == 0)) {
      std::copy_n(inflated_.get(), into.size(), into.begin());
      return;
    }
  }
  const auto decode_piece = page_.tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
  tiff_.check(decode_piece(tiff_.get(), number, into.data(), std::ssize(into)) == std::ssize(into),
              name_);
}

std::size_t TiffRows::inflate_piece(std::uint32_t number) {
  thread_local const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)>
      inflater(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) {
    throw std::bad_alloc();
  }
  // Some writers pad a strip that passes the end of its page.
  const std::size_t room = 2 * page_.piece_bytes(0) + (1 << 20);
  if (!inflated_) {
    inflated_ = std::make_unique_for_overwrite<std::byte[]>(room);
  }
  std::vector<std::byte> packed(TIFFGetStrileByteCount(tiff_.get(), number));
  const auto read_raw = page_.tiled ? TIFFReadRawTile : TIFFReadRawStrip;
  tiff_.check(
      read_raw(tiff_.get(), number, packed.data(), std::ssize(packed)) == std::ssize(packed),
      name_);
  std::size_t taken = 0;
  std::size_t given = 0;
  return libdeflate_zlib_decompress_ex(inflater.get(), packed.data(), packed.size(),
                                       inflated_.get(), room, &taken, &given) == LIBDEFLATE_SUCCESS
             ? given
             : 0;
}

std::byte* TiffRows::piece(Index plane, Index column) const {
  return pieces_.get() + (plane * page_.pieces_across() + column) * page_.piece_bytes(0);
}

void TiffRows::decode(Index y, Index channel, std::span<double> values) const {
  const Index plane = page_.channels_apart ? channel : 0;
  const Index first_sample = page_.channels_apart ? 0 : channel;
  const Index row_offset = y % page_.piece_height * page_.piece_row_bytes();
  for (Index column = 0; column < page_.pieces_across(); ++column) {
    const Index x = column * page_.piece_width;
    decode_samples(page_.type, piece(plane, column) + row_offset, first_sample,
                   page_.pixel_stride(),
                   values.subspan(x, std::min(page_.piece_width, page_.width - x)));
  }
}

}  // namespace spillway::volume
