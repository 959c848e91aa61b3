#include "core/file_descriptor.hpp"

#include <cerrno>
#include <cstring>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "core/errors.hpp"

namespace spillway {

FileDescriptor::FileDescriptor(std::filesystem::path path, int flags)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) {
    fail("open", errno);
  }
}

FileDescriptor::~FileDescriptor() {
  close(descriptor_);  // Writers have called `sync`, which reports whatever this could.
}

void FileDescriptor::read_at(Index offset, std::span<std::byte> bytes) const {
  for (Index done = 0; done < std::ssize(bytes);) {
    const ssize_t got = pread(descriptor_, &bytes[done], bytes.size() - done, offset + done);
    if (got == 0 || (got < 0 && errno != EINTR)) {
      fail("read", got < 0 ? errno : ENODATA);
    }
    done += std::max<ssize_t>(got, 0);
  }
}

void FileDescriptor::write_at(Index offset, std::span<const std::byte> bytes) const {
  for (Index done = 0; done < std::ssize(bytes);) {
    const ssize_t written = pwrite(descriptor_, &bytes[done], bytes.size() - done, offset + done);
    if (written < 0 && errno != EINTR) {
      fail("write", errno);
    }
    done += std::max<ssize_t>(written, 0);
  }
}

void FileDescriptor::append(std::string_view bytes) {
  try {
    write_at(size_, std::as_bytes(std::span(bytes)));
  } catch (const RunError&) {
    if (ftruncate(descriptor_, size_) != 0) {
      fail("write or cut back", errno);
    }
    throw;
  }
  size_ += std::ssize(bytes);
}

std::string FileDescriptor::appended() const {
  std::string bytes(size_, '\0');
  read_at(0, std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

void FileDescriptor::start_sync() const {
  // Only speed depends on it.
  static_cast<void>(sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE));
  static_cast<void>(posix_fadvise(descriptor_, 0, 0, POSIX_FADV_DONTNEED));
}

void FileDescriptor::sync() const {
  // Some file systems cannot sync a folder, and say so with EINVAL.
  if (fsync(descriptor_) != 0 && errno != EINVAL) {
    fail("write", errno);
  }
}

void FileDescriptor::fail(const char* action, int error) const {
  throw RunError(fmt::format("cannot {} {}: {}", action, path_.string(), std::strerror(error)));
}

void sync_folder(const std::filesystem::path& folder) {
  FileDescriptor(folder, O_RDONLY | O_DIRECTORY).sync();
}

}  // namespace spillway
