#pragma once

#include "solvers/scheme/field.hpp"

namespace spillway::wave {

/// What a step reads and writes.
struct Levels {
  FieldId now;
  FieldId next;  ///< It holds the level before, until the step's sweep overwrites that.
  FieldId medium;
  std::optional<FieldId> density;  ///< If it varies.
  FieldId before = next;           ///< Where the sweep reads that level, which a tape keeps apart.
};

}  // namespace spillway::wave
