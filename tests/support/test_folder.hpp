#pragma once

#include <fstream>
#include <string_view>

#include "core/temporary_folder.hpp"

namespace spillway::test {

/// A folder of a test's own.
class TestFolder : public TemporaryFolder {
 public:
  std::filesystem::path write(const std::string& name, std::string_view bytes) const {
    std::ofstream(*this / name, std::ios::binary) << bytes;
    return *this / name;
  }
};

}  // namespace spillway::test
