#pragma once

#include <optional>

#include "core/file_descriptor.hpp"

namespace spillway {

/// Keeps other runs out of a folder until this one ends, however it ends. The lock is on a file,
/// because NFS keeps a lock on a folder to the one machine.
class FolderLock {
 public:
  /// Throws InputError if another run holds the folder.
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

  /// False on the few file systems that have no locks.
  bool held() const { return held_; }

 private:
  bool still_named() const;

  std::filesystem::path path_;
  std::optional<FileDescriptor> file_;
  bool held_ = false;
};

}  // namespace spillway
