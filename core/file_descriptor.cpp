#include "core/file_descriptor.hpp"

#include <cerrno>
#include <cstring>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/errors.hpp"

namespace spillway {

FileDescriptor::FileDescriptor(std::filesystem::path path, int flags)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) {
    fail("open", errno);
  }
}

FileDescriptor::FileDescriptor(const FileDescriptor& folder, const std::filesystem::path& name,
                               int flags)
    : path_(folder.path() / name),
      descriptor_(openat(folder.get(), name.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) {
    fail("open", errno);
  }
}

FileDescriptor::~FileDescriptor() {
  close(descriptor_);  // Writers have called `sync`, which reports whatever this could.
}

bool FileDescriptor::still_named() const {
  struct stat opened {};
  struct stat named {};
  return fstat(descriptor_, &opened) == 0 && stat(path_.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino && opened.st_dev == named.st_dev;
}

Index FileDescriptor::size() const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0) {
    fail("measure", errno);
  }
  return status.st_size;
}

void FileDescriptor::resize(Index bytes) const {
  if (ftruncate(descriptor_, bytes) != 0) {
    fail("set the size of", errno);
  }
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
    write_at(appended_, std::as_bytes(std::span(bytes)));
  } catch (const RunError&) {
    resize(appended_);
    throw;
  }
  appended_ += std::ssize(bytes);
}

std::string FileDescriptor::appended() const {
  std::string bytes(appended_, '\0');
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
