#pragma once

#include "engine/engine.hpp"
#include "solvers/scheme/field.hpp"

namespace spillway {

/// The host's way to a run's fields between passes. Every rank has its own planes.
class FieldStore {
 public:
  /// `arrays` says which holds each field at present. Both must outlive it.
  FieldStore(Engine& engine, const std::vector<ArrayId>& arrays)
      : engine_(engine), arrays_(arrays) {}

  Range owned() const { return engine_.owned(); }
  Ranks& ranks() const { return engine_.ranks(); }
  ArrayId array_of(FieldId field) const { return arrays_[field]; }

  /// Calls `fill(planes, cells)` with consecutive owned parts of some planes of the state. It must
  /// set them, padding too.
  template <class T, class Fill>
  void load(FieldId field, Range planes, const Fill& fill) {
    engine_.load(array_of(field), planes,
                 [&](Range part, std::byte* data) { fill(part, reinterpret_cast<T*>(data)); });
  }

  /// Calls `visit(planes, cells)` with consecutive owned parts of some planes.
  template <class T, class Visit>
  void inspect(FieldId field, Range planes, const Visit& visit) {
    engine_.inspect(array_of(field), planes, [&](Range part, const std::byte* data) {
      visit(part, reinterpret_cast<const T*>(data));
    });
  }

 private:
  Engine& engine_;
  const std::vector<ArrayId>& arrays_;
};

}  // namespace spillway
