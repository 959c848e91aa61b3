#pragma once

#include "engine/engine.hpp"
#include "solvers/scheme/field.hpp"

namespace spillway {

struct Stage;

/// The host's way to a run's fields between passes. Every rank has its own planes.
class FieldStore {
 public:
  using RunStages = std::function<void(const std::vector<Stage>&)>;

  /// `arrays` says which holds each field at present. They and the engine must outlive it.
  FieldStore(Engine& engine, const std::vector<ArrayId>& arrays, RunStages run_stages)
      : engine_(engine), arrays_(arrays), run_stages_(std::move(run_stages)) {}

  /// Takes the owned planes through stages that lean no further than one step and its records do.
  void run(const std::vector<Stage>& stages) { run_stages_(stages); }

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

  void clear(FieldId field) { engine_.clear(array_of(field)); }

  /// These two do the same for some bytes of each plane.
  void load_strips(FieldId field, const Strips& strips, const FillStrips& fill) {
    engine_.load_strips(array_of(field), strips, fill);
  }

  void inspect_strips(FieldId field, const Strips& strips, const VisitStrips& visit) {
    engine_.inspect_strips(array_of(field), strips, visit);
  }

 private:
  Engine& engine_;
  const std::vector<ArrayId>& arrays_;
  RunStages run_stages_;
};

}  // namespace spillway
