#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "core/range.hpp"

namespace spillway {

/// Owns an open file or folder. Failures throw RunError.
class FileDescriptor {
 public:
  FileDescriptor(std::filesystem::path path, int flags);
  /// Opens a file by its name in an open `folder`, wherever that folder now is.
  FileDescriptor(const FileDescriptor& folder, const std::filesystem::path& name, int flags);
  FileDescriptor(const FileDescriptor&) = delete;
  FileDescriptor& operator=(const FileDescriptor&) = delete;
  ~FileDescriptor();

  int get() const { return descriptor_; }
  const std::filesystem::path& path() const { return path_; }
  /// Whether its path still leads to this file.
  bool still_named() const;
  Index size() const;
  void resize(Index bytes) const;
  /// Threads may call these two at once.
  void read_at(Index offset, std::span<std::byte> bytes) const;
  void write_at(Index offset, std::span<const std::byte> bytes) const;
  /// Writes all of `bytes` at the end or, if that fails, none.
  void append(std::string_view bytes);
  /// All that has been appended. The file must be open for reading too.
  std::string appended() const;
  /// Sets the disk to work on what has been written so far, so that `sync` has less to wait for.
  /// What is on disk leaves the page cache, for which the grid leaves little room.
  void start_sync() const;
  /// Waits until the data are on disk. Network file systems report a full disk only now.
  void sync() const;

  /// `action` completes "cannot ... this file", and `error` is an errno.
  [[noreturn]] void fail(const char* action, int error) const;

 private:
  std::filesystem::path path_;
  int descriptor_;
  Index appended_ = 0;
};

/// Makes the names in a folder outlast a power cut.
void sync_folder(const std::filesystem::path& folder);

}  // namespace spillway
