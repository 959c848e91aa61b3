#pragma once

#include <optional>

#include "core/file_descriptor.hpp"

namespace spillway {

/// Keeps other runs out of a folder until this one ends, however it ends. The lock is on a file,
/// because NFS keeps a lock on a folder to the one machine, and it is fcntl's, because GPFS does
/// the same with flock's.
class FolderLock {
 public:
  /// Throws InputError if another run holds the folder.
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

  /// False on the few file systems that have no locks.
  bool held() const { return held_; }
  /// False once its file, or the folder, has been removed or moved.
  bool in_place() const { return file_->still_named(); }

 private:
  std::optional<FileDescriptor> file_;
  bool held_ = false;
};

}  // namespace spillway
