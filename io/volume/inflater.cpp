#include "io/volume/inflater.hpp"

#include <cstring>

#include "core/scan.hpp"
#include "io/volume/refusal.hpp"

namespace spillway::volume {

void Inflater::EndStream::operator()(z_stream* stream) const {
  static_cast<void>(inflateEnd(stream));  // It fails only for a stream that never began.
  std::default_delete<z_stream>()(stream);
}

Inflater::Inflater(const std::filesystem::path& path, Index offset,
                   std::optional<std::uint64_t> crc)
    : file_(path), crc_(crc), now_{{new z_stream{}, {}}, offset} {
  constexpr int either_wrapper = 32;
  check(inflateInit2(now_.stream.get(), crc ? -MAX_WBITS : MAX_WBITS + either_wrapper));
  passed_.push_back(copy_of(now_));
}

void Inflater::check(int status) const {
  if (status == Z_MEM_ERROR) {
    throw std::bad_alloc();
  }
  if (status != Z_OK) {
    const char* reason = now_.stream->msg;
    refuse(path(), "its compressed data are damaged or cut short{}; copy or export it again",
           reason != nullptr ? fmt::format(" ({})", reason) : "");
  }
}

Inflater::Place Inflater::copy_of(const Place& place) const {
  Place copy{{new z_stream{}, {}}, place.taken, place.given, place.ended};
  check(inflateCopy(copy.stream.get(), place.stream.get()));
  return copy;
}

/// Parallel compressors join several gzip streams.
bool Inflater::has_next_member() const {
  return !crc_ && now_.taken + 2 <= file_.size() && file_.read(now_.taken, 2) == "\x1f\x8b";
}

bool Inflater::advance() {
  constexpr Index window_bytes = Index{1} << 20;
  constexpr Index input_bytes = Index{64} << 10;
  if (now_.ended) {
    return false;
  }
  z_stream& stream = *now_.stream;
  window_.resize(window_bytes);
  stream.next_out = reinterpret_cast<Bytef*>(window_.data());
  stream.avail_out = window_bytes;
  while (stream.avail_out > 0 && !now_.ended) {
    std::string input =
        file_.read(now_.taken, std::clamp<Index>(file_.size() - now_.taken, 0, input_bytes));
    stream.next_in = reinterpret_cast<Bytef*>(input.data());
    stream.avail_in = static_cast<uInt>(input.size());
    const int status = inflate(&stream, Z_NO_FLUSH);
    now_.taken += std::ssize(input) - stream.avail_in;
    now_.ended = status == Z_STREAM_END && !has_next_member();
    check(status == Z_STREAM_END ? inflateReset(&stream) : status);
  }
  window_.resize(window_bytes - stream.avail_out);
  now_.given += std::ssize(window_);
  if (now_.given >= passed_.back().given + place_spacing_) {
    passed_.push_back(copy_of(now_));
  }
  return true;
}

void Inflater::read(Index offset, std::span<std::byte> bytes) {
  const Place& nearest = *std::prev(std::ranges::upper_bound(passed_, offset, {}, &Place::given));
  if (offset < now_.given - std::ssize(window_) || nearest.given > now_.given) {
    now_ = copy_of(nearest);
    window_.clear();
  }
  while (!bytes.empty()) {
    while (offset >= now_.given) {
      if (!advance()) {
        refuse(path(),
               "is truncated: its compressed data end after {} bytes; copy or export it again",
               now_.given);
      }
    }
    const Index count = std::min(std::ssize(bytes), now_.given - offset);
    std::memcpy(bytes.data(), &window_[std::ssize(window_) - (now_.given - offset)], count);
    offset += count;
    bytes = bytes.subspan(count);
  }
}

std::string Inflater::read_text(Index offset, Index count) {
  std::string text(count, '\0');
  read(offset, std::as_writable_bytes(std::span(text)));
  return text;
}

void Inflater::verify(Index bytes) {
  constexpr Index most_places = 1024;
  place_spacing_ = std::max(place_spacing_, bytes / most_places);
  now_ = copy_of(passed_.front());
  Scan scan(bytes);
  uLong crc = 0;
  while (now_.given <= bytes && advance()) {
    // zlib starts afresh if it is given no bytes.
    if (crc_ && !window_.empty()) {
      crc = crc32_z(crc, reinterpret_cast<const Bytef*>(window_.data()), window_.size());
    }
    scan.advance(std::ssize(window_));
  }
  if (now_.given != bytes) {
    refuse(path(),
           "unpacks to {} bytes than the {} that its header calls for; copy or export it again",
           now_.given < bytes ? "fewer" : "more", bytes);
  }
  check(crc == crc_.value_or(0) ? Z_OK : Z_DATA_ERROR);
}

}  // namespace spillway::volume
