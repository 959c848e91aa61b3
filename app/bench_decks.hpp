#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/range.hpp"

namespace spillway {

/// A problem for `spillway bench`, which needs no file.
struct BenchDeck {
  std::string name;
  Index stored_bytes;  ///< For each cell, in the arrays that last from pass to pass.
  std::function<std::string(const Triple<Index>& shape, Index steps)> text;
  bool by_general_kernel = false;
  bool needs_compiler = false;
};

std::vector<BenchDeck> bench_decks();

}  // namespace spillway
