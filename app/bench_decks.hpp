#pragma once

#include <string>
#include <vector>

#include "core/range.hpp"

namespace spillway {

/// A problem for `spillway bench`, which needs no file.
struct BenchDeck {
  std::string name;
  Index stored_bytes;  ///< For each cell, in the arrays that last from pass to pass.
  Index step_bytes;    ///< The least that one step moves for each cell, unless steps are fused.
  std::string (*text)(const Triple<Index>& shape, Index steps);
};

std::vector<BenchDeck> bench_decks();

}  // namespace spillway
