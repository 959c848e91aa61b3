#pragma once

#include "solvers/scheme/field.hpp"

namespace spillway::propagation {

/// A property of the medium, which the layers continue. The `values` are on the user's grid.
inline FieldSpec medium_field(std::string name, const DeckValue& key,
                              std::shared_ptr<Volume> values, const StoredGrid& stored,
                              std::string unit = "") {
  return {.name = std::move(name),
          .unit = std::move(unit),
          .lifetime = Lifetime::constant,
          .shown = Shown::never,
          .values = FieldValues{key, into_layers(std::move(values), stored)}};
}

}  // namespace spillway::propagation
