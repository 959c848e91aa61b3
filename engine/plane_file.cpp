#include "engine/plane_file.hpp"

#include <cerrno>
#include <deque>
#include <random>

#include <fcntl.h>
#include <fmt/format.h>

namespace spillway {
namespace {

/// Several pieces are on their way at once, so that the disk works while this thread copies.
constexpr Index file_piece_bytes = Index{2} << 20;
constexpr Index lead_bytes = 4 * file_piece_bytes;

FileDescriptor create_nameless(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  std::random_device random;
  return {folder / fmt::format("spillway_{:08x}{:08x}.scratch", random(), random()),
          O_RDWR | O_CREAT | O_EXCL};
}

Range piece_at(Index offset, Range within) {
  const Index begin = offset / file_piece_bytes * file_piece_bytes;
  return within.clipped({begin, begin + file_piece_bytes});
}

/// The cache keeps a page, which may be huge, that is only partly in the range to drop.
Range whole_pieces(Range bytes) {
  return {bytes.begin / file_piece_bytes * file_piece_bytes, round_up(bytes.end, file_piece_bytes)};
}

}  // namespace

PlaneFile::PlaneFile(const std::filesystem::path& folder, Range planes, Index plane_bytes)
    : file_(create_nameless(folder)), first_plane_(planes.begin), plane_bytes_(plane_bytes) {
  std::filesystem::remove(file_.path());
  // Where a file system cannot reserve space, posix_fallocate would write to every block instead.
  if (fallocate(file_.get(), 0, 0, bytes_of(planes).size()) != 0) {
    if (errno != EOPNOTSUPP && errno != ENOSYS) {
      file_.fail("reserve the space for", errno);
    }
    file_.resize(bytes_of(planes).size());
  }
  advise(bytes_of(planes), POSIX_FADV_RANDOM);  // It reads ahead by itself.
}

Range PlaneFile::bytes_of(Range planes) const {
  return {(planes.begin - first_plane_) * plane_bytes_, (planes.end - first_plane_) * plane_bytes_};
}

void PlaneFile::advise(Range bytes, int advice) const {
  if (!bytes.empty()) {
    // The data do not depend on it.
    static_cast<void>(posix_fadvise(file_.get(), bytes.begin, bytes.size(), advice));
  }
}

void PlaneFile::flush(Range bytes, unsigned flags) const {
  if (!bytes.empty() && sync_file_range(file_.get(), bytes.begin, bytes.size(), flags) != 0 &&
      errno != ENOSYS) {
    file_.fail("write", errno);
  }
}

std::vector<Range> PlaneFile::pieces_of(const Strips& strips) const {
  const Index together = strips.bytes.size() == plane_bytes_ ? strips.planes.size() : 1;
  std::vector<Range> pieces;
  for (Index z = strips.planes.begin; z < strips.planes.end; z += together) {
    const Range planes = bytes_of({z, z + together - 1});
    const Range run{planes.begin + strips.bytes.begin, planes.end + strips.bytes.end};
    for (Index at = run.begin; at < run.end; at = pieces.back().end) {
      pieces.push_back(piece_at(at, run));
    }
  }
  return pieces;
}

void PlaneFile::read(const Strips& strips, std::byte* data) const {
  const std::vector<Range> pieces = pieces_of(strips);
  auto ahead = pieces.begin();
  Index requested = 0;
  for (const Range& piece : pieces) {
    for (; ahead != pieces.end() && requested < lead_bytes; ++ahead) {
      advise(*ahead, POSIX_FADV_WILLNEED);
      requested += ahead->size();
    }
    file_.read_at(piece.begin, std::span(data, piece.size()));
    data += piece.size();
    requested -= piece.size();
    // Strips of the next planes may share these pages.
    if (&piece == &pieces.back() || (&piece)[1].begin >= whole_pieces(piece).end) {
      advise(whole_pieces(piece), POSIX_FADV_DONTNEED);
    }
  }
}

void PlaneFile::write(const Strips& strips, const std::byte* data) const {
  const std::vector<Range> pieces = pieces_of(strips);
  std::deque<Range> unsettled;  // Stretches of the file, each with about a piece's worth of writes.
  Index waiting = 0;
  for (const Range& piece : pieces) {
    file_.write_at(piece.begin, std::span(data, piece.size()));
    data += piece.size();
    if (waiting == 0) {
      unsettled.push_back(piece);
    }
    unsettled.back().end = piece.end;
    waiting += piece.size();
    const bool is_last = &piece == &pieces.back();
    if (waiting < file_piece_bytes && !is_last) {
      continue;
    }
    flush(unsettled.back(), SYNC_FILE_RANGE_WRITE);
    waiting = 0;
    for (; std::ssize(unsettled) > (is_last ? 0 : lead_bytes / file_piece_bytes);
         unsettled.pop_front()) {
      flush(unsettled.front(),
            SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER);
      advise(whole_pieces(unsettled.front()), POSIX_FADV_DONTNEED);
    }
  }
}

}  // namespace spillway
