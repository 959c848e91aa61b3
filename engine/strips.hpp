#pragma once

#include <cstddef>

#include "core/range.hpp"

namespace spillway {

/// The same bytes of each of some planes.
struct Strips {
  Range planes;
  Range bytes;

  Index size() const { return planes.size() * bytes.size(); }
};

/// Where the first of some strips lies, and how far apart they are.
template <class Byte>
struct StripsAt {
  Byte* first;
  Index stride;
};

}  // namespace spillway
