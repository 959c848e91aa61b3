#pragma once

#include "io/output/output_names.hpp"
#include "kernels/tally.hpp"
#include "solvers/scheme/stage.hpp"

namespace spillway {

class FieldStore;

/// What each of some stages recorded at one step, with all ranks' parts in order.
using Records = std::vector<std::vector<std::byte>>;

template <class T>
std::span<const T> span_of(std::span<const std::byte> record) {
  return {reinterpret_cast<const T*>(record.data()), record.size() / sizeof(T)};
}

/// What a phase's measurements found.
struct Readings {
  Index steps_done;  ///< In this phase.
  const Records& records;

  /// Returns the whole grid's totals, for a measurement that is a Tally.
  Totals totals(std::size_t measurement = 0) const {
    Totals whole;
    for (const Totals& band : span_of<Totals>(records[measurement])) {
      whole.merge(band);
    }
    return whole;
  }
};

/// When a phase ends. Its steps are counted from its own start, and never depend on the plan.
struct EndRule {
  /// The steps that it takes in all, as far as is known after `done` of them.
  std::function<Index(Index done)> length;
  Index likely_length = 0;  ///< Estimates of time and disk assume this length.

  // The rest are for a phase that ends on what it measures.
  /// The first step after `done` at which a pass must end, and the history has a row.
  std::function<Index(Index done)> next_check;
  /// Once it has ended: why it has no answer, if it has none. The run then fails.
  std::function<std::optional<std::string>()> shortfall = [] { return std::nullopt; };
  /// A few words on how far it has got.
  std::function<std::string()> standing;
};

/// What goes with the steps from one check to the next. The host's work needs the whole grid, and
/// every rank takes part in it.
struct Cycle {
  std::function<void(FieldStore&)> before = [](FieldStore&) {};
  std::vector<Stage> opening;
  std::vector<Stage> closing;  ///< These keep to the rank's own planes, as measurements do.
  std::function<void(FieldStore&)> after = [](FieldStore&) {};
};

/// A stretch of a run with stages of its own. Arrays that they do not use stay at home.
struct Phase {
  EndRule end;
  /// Sets what checkpoints do not keep, before the phase starts or is resumed.
  std::function<void(FieldStore&, Index steps_done)> prepare = [](FieldStore&, Index) {};
  /// Sets all the state. Without it, the first phase starts from the fields' values, and a later
  /// one from where the last left off.
  std::function<void(FieldStore&)> start;

  std::vector<Stage> step;
  /// One stage that can do the work of all those for some steps, or none. The plan chooses.
  std::vector<Stage> fused_step;
  /// Fields of state that trade their values after each step, as the levels of a leapfrog do.
  std::vector<std::array<FieldId, 2>> swaps;
  Cycle cycle;

  /// These run for each row of the history. The lead alone calls `row`, and may judge the end
  /// there.
  std::vector<Stage> measurements;
  std::function<std::vector<double>(const Readings&)> row;

  /// Each writes one field that is a result, just before `final_file` takes it.
  std::vector<Stage> results;
  std::string final_file = output_names::final_field;
  std::string title;  ///< What pictures put after a field's name, to tell the phases apart.

  const std::vector<Stage>& stages(bool fused) const { return fused ? fused_step : step; }
};

}  // namespace spillway
