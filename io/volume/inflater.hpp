#pragma once

#include <optional>
#include <span>
#include <vector>

#include <zlib.h>

#include "io/volume/input_file.hpp"

namespace spillway::volume {

/// Reads any part of a compressed stream, which is never in memory whole. It keeps zlib's state at
/// up to about a thousand places that it has passed, and goes on from the nearest.
class Inflater {
 public:
  /// For a gzip or zlib stream that starts at `offset` or, with a zip archive's `crc`, a bare one.
  Inflater(const std::filesystem::path& path, Index offset,
           std::optional<std::uint64_t> crc = std::nullopt);

  const std::filesystem::path& path() const { return file_.path(); }
  /// Refuses a stream that is damaged, or ends too soon.
  void read(Index offset, std::span<std::byte> bytes);
  std::string read_text(Index offset, Index count);
  /// Goes through it all, since only its end shows damage. It must have just so many `bytes`.
  void verify(Index bytes);

 private:
  struct EndStream {
    void operator()(z_stream* stream) const;
  };

  struct Place {
    std::unique_ptr<z_stream, EndStream> stream;
    Index taken = 0;  ///< Of the file's bytes.
    Index given = 0;  ///< Of the stream's.
    bool ended = false;
  };

  Place copy_of(const Place& place) const;
  /// Moves the window on. False at the stream's end.
  bool advance();
  bool has_next_member() const;
  void check(int status) const;

  InputFile file_;
  std::optional<std::uint64_t> crc_;
  Place now_;
  std::vector<Place> passed_;
  Index place_spacing_ = Index{4} << 20;
  std::vector<std::byte> window_;  ///< It ends at `now_.given`.
};

}  // namespace spillway::volume
