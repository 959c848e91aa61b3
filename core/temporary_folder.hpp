#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "core/errors.hpp"

namespace spillway {

/// A new folder, removed with all that is in it.
class TemporaryFolder {
 public:
  TemporaryFolder() {
    std::error_code error;
    std::string name = std::filesystem::temp_directory_path(error) / "spillway-XXXXXX";
    if (error || mkdtemp(name.data()) == nullptr) {
      throw RunError("cannot create a temporary folder; set TMPDIR to one that you can write in");
    }
    path_ = name;
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace spillway
