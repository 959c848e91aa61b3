#pragma once

#include "solvers/scheme/field.hpp"

namespace spillway::wave {

/// What a step reads and writes.
struct Levels {
  FieldId now;
  FieldId next;  ///< It holds the level before, until the step's sweep overwrites that.
  FieldId medium;
  std::optional<FieldId> density;  ///< If it varies.
};

}  // namespace spillway::wave
