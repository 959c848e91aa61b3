#include "io/output/bulk_writer.hpp"

#include <cstring>

#include <fcntl.h>

#include "core/errors.hpp"

namespace spillway {

BulkWriter::BulkWriter(const std::filesystem::path& path) : cached_(path, O_WRONLY) {
  try {
    direct_.emplace(path, O_WRONLY | O_DIRECT);
  } catch (const RunError&) {
    // Some file systems have no direct writes.
  }
}

std::span<std::byte> BulkWriter::Buffer::place_of(Range bytes) const {
  return {reinterpret_cast<std::byte*>(blocks.get()) + bytes.begin % buffer_bytes,
          static_cast<std::size_t>(bytes.size())};
}

void BulkWriter::write(Index offset, std::span<const std::byte> bytes) {
  if (offset != held_.end) {
    send();
    held_ = {offset, offset};
  }
  while (!bytes.empty()) {
    Buffer& buffer = buffers_[current_];
    if (!buffer.blocks) {
      buffer.blocks = std::make_unique_for_overwrite<Block[]>(buffer_bytes / alignment);
    }
    const Index count = std::min(std::ssize(bytes), buffer_bytes - held_.end % buffer_bytes);
    std::memcpy(buffer.place_of({held_.end, held_.end + count}).data(), bytes.data(), count);
    held_.end += count;
    bytes = bytes.subspan(count);
    if (held_.end % buffer_bytes == 0) {
      send();
    }
  }
}

void BulkWriter::send() {
  if (held_.empty()) {
    return;
  }
  Buffer& full = buffers_[current_];
  full.written = std::async(std::launch::async, &BulkWriter::put, this, std::cref(full), held_);
  held_.begin = held_.end;
  current_ = (current_ + 1) % buffers_.size();
  if (std::future<void>& earlier = buffers_[current_].written; earlier.valid()) {
    earlier.get();
  }
}

void BulkWriter::put(const Buffer& buffer, Range bytes) const {
  const Range whole{round_up(bytes.begin, alignment), bytes.end / alignment * alignment};
  if (!direct_ || whole.empty()) {
    cached_.write_at(bytes.begin, buffer.place_of(bytes));
    cached_.start_sync();
    return;
  }
  direct_->write_at(whole.begin, buffer.place_of(whole));
  for (const Range end : {Range{bytes.begin, whole.begin}, Range{whole.end, bytes.end}}) {
    cached_.write_at(end.begin, buffer.place_of(end));
  }
}

void BulkWriter::finish() {
  if (!held_.empty()) {
    put(buffers_[current_], held_);
    held_.begin = held_.end;
  }
  for (Buffer& buffer : buffers_) {
    if (buffer.written.valid()) {
      buffer.written.get();
    }
  }
  cached_.sync();
}

}  // namespace spillway
