#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/range.hpp"

namespace spillway {

template <class T>
struct Table {
  Index offset = 0;
  Index count = 0;
};

/// Small constant tables that kernels need beside the grid, copied to each processor once.
class TablePool {
 public:
  template <class T>
  Table<T> add(const std::vector<T>& values) {
    const Index offset = round_up(size(), alignof(std::max_align_t));
    const std::span<const std::byte> added = std::as_bytes(std::span(values));
    bytes_.resize(offset);
    bytes_.insert(bytes_.end(), added.begin(), added.end());
    return {offset, static_cast<Index>(values.size())};
  }

  const std::byte* data() const { return bytes_.data(); }
  Index size() const { return static_cast<Index>(bytes_.size()); }

 private:
  std::vector<std::byte> bytes_;
};

}  // namespace spillway
