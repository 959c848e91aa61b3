#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/file_descriptor.hpp"

namespace spillway {

inline constexpr std::string_view pending_suffix = ".partial";

inline std::filesystem::path pending_path(const std::filesystem::path& final_path) {
  return final_path.string().append(pending_suffix);
}

/// The name that a file has, or will have once it is whole.
inline std::string final_name_of(const std::string& name) {
  return name.substr(0, name.size() - (name.ends_with(pending_suffix) ? pending_suffix.size() : 0));
}

/// A file that is written under a temporary name, and gets its own only when it is whole.
class PendingFile {
 public:
  explicit PendingFile(const std::filesystem::path& final_path);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  /// Removes the file unless it was committed.
  ~PendingFile();

  const std::filesystem::path& path() const { return path_; }
  /// Syncs the file, which its writer must have closed, and renames it.
  void commit();

 private:
  /// Held open, so that a file of the same name in a folder that replaces this one is left alone.
  FileDescriptor folder_;
  std::filesystem::path final_name_;
  std::filesystem::path path_;
};

void write_whole_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace spillway
