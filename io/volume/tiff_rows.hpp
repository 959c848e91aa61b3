#pragma once

#include <vector>

#include "io/volume/tiff_page.hpp"

namespace spillway::volume {

/// Reads rows of the page that is current in `tiff`, which must stay so. It holds one band, in
/// the file's own sample type.
class TiffRows {
 public:
  /// `name` is the page's, for messages.
  TiffRows(TiffFile& tiff, std::string name);

  const TiffPage& page() const { return page_; }
  /// Refuses a row whose colour channels differ.
  void read(Index y, std::span<double> values);

 private:
  void load(Index band);
  void read_piece(std::uint32_t number, std::span<std::byte> into);
  /// Into `inflated_`. Returns how many bytes it gave.
  std::size_t inflate_piece(std::uint32_t number);
  std::byte* piece(Index plane, Index column) const;
  void decode(Index y, Index channel, std::span<double> values) const;

  const TiffFile& tiff_;
  std::string name_;
  TiffPage page_;
  /// Not a vector, which would touch all the memory that a damaged header asks for.
  std::unique_ptr<std::byte[]> pieces_;
  std::unique_ptr<std::byte[]> inflated_;
  std::optional<Index> loaded_band_;
  std::vector<double> other_channel_;
};

}  // namespace spillway::volume
