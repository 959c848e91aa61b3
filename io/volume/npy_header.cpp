#include "io/volume/npy_header.hpp"

#include <charconv>

#include "core/text.hpp"
#include "io/volume/array_axes.hpp"
#include "io/volume/refusal.hpp"

namespace spillway::volume {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr Index max_header_bytes = Index{1} << 20;

/// Where the header's Python dictionary lies. The samples follow it.
Range header_bytes(const std::filesystem::path& path, Index bytes, const ByteReader& read) {
  constexpr Index length_offset = npy_magic.size() + 2;
  if (bytes < length_offset || read(0, npy_magic.size()) != npy_magic) {
    refuse(path, "is not a NumPy file; write it with numpy.save");
  }
  const int version = static_cast<unsigned char>(read(npy_magic.size(), 1)[0]);
  if (version < 1 || version > 3) {
    refuse(path, "has NumPy format version {}; save it as version 1, 2 or 3", version);
  }
  const Index length_bytes = version == 1 ? 2 : 4;
  const auto length =
      static_cast<Index>(to_unsigned(read(length_offset, length_bytes), std::endian::little));
  if (length > max_header_bytes) {
    refuse(path, "claims a header of {} bytes; write it again with numpy.save", length);
  }
  const Index begin = length_offset + length_bytes;
  return {begin, begin + length};
}

std::string_view skip(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

/// What follows a key of the dictionary. Empty without the key.
std::string_view value_of(std::string_view text, std::string_view key) {
  const std::size_t at = text.find(key);
  return at == std::string_view::npos ? "" : skip(text.substr(at + key.size()), " :");
}

/// The tuple that `text` starts with: "(2, 3)" or "(2,)".
std::optional<Extents> leading_extents(std::string_view text) {
  if (!text.starts_with('(') && !text.starts_with('[')) {
    return std::nullopt;
  }
  Extents extents;
  text = skip(text.substr(1), " ");
  for (std::uint64_t extent = 0;
       std::from_chars(text.begin(), text.end(), extent).ec == std::errc();) {
    extents.push_back(extent);
    text = skip(skip(text, "0123456789"), "L, ");  // Python 2 wrote "3L".
  }
  return text.starts_with(')') || text.starts_with(']') ? std::optional(extents) : std::nullopt;
}

}  // namespace

std::optional<SampleType> numpy_sample_type(std::string_view code) {
  if (code.size() != 3 || std::string_view("biuf").find(code[1]) == std::string_view::npos) {
    return std::nullopt;
  }
  SampleType type{SampleKind::unsigned_integer, 8 * (code[2] - '0'),
                  code[0] == '>' ? std::endian::big : std::endian::little};
  if (code[1] == 'i') {
    type.kind = SampleKind::signed_integer;
  } else if (code[1] == 'f') {
    type.kind = SampleKind::floating;
  }
  return type.decodable() ? std::optional(type) : std::nullopt;
}

StoredArray read_npy_header(const std::filesystem::path& path, Index bytes,
                            const ByteReader& read) {
  const Range place = header_bytes(path, bytes, read);
  std::string header = read(place.begin, place.size());
  std::replace(header.begin(), header.end(), '"', '\'');

  const std::string_view descr = value_of(header, "'descr'");
  const std::optional<SampleType> type =
      descr.starts_with('\'') ? numpy_sample_type(descr.substr(1, descr.find('\'', 1) - 1))
                              : std::nullopt;
  if (!type && !descr.empty()) {
    refuse(path,
           "holds complex, structured or other values that are not booleans, integers or floats "
           "of up to 64 bits; save real numbers, as with array.astype(\"float32\")");
  }
  const std::optional<Extents> extents = leading_extents(value_of(header, "'shape'"));
  const std::string_view fortran_order = value_of(header, "'fortran_order'");
  const bool x_is_slowest = fortran_order.starts_with("True");
  if (!type || !extents || !(x_is_slowest || fortran_order.starts_with("False"))) {
    refuse(path, "has a damaged header; write it again with numpy.save");
  }

  const StoredArray array{*type, array_axes(path, *extents).shape,
                          x_is_slowest ? Triple<int>{2, 1, 0} : Triple<int>{0, 1, 2}, place.end};
  if (bytes > array.offset + array.bytes()) {
    refuse(path, "has {} bytes, but its array of {} needs {} bytes; save one array to a file",
           bytes, format_shape(array.shape), array.offset + array.bytes());
  }
  return array;
}

}  // namespace spillway::volume
