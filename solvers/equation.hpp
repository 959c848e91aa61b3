#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/layout.hpp"
#include "core/selection.hpp"
#include "engine/engine.hpp"
#include "io/checkpoint/format.hpp"
#include "io/output/preview.hpp"
#include "kernels/tally.hpp"
#include "solvers/iteration.hpp"
#include "solvers/sections/clock.hpp"
#include "solvers/sections/receivers_section.hpp"

namespace spillway {

/// What the run loop needs to know of an equation to plan it and to write its results.
struct EquationInfo {
  std::string field;       ///< The name of its dataset.
  Grid grid;               ///< The user's.
  Layout layout;           ///< What is stored: that grid, with any layers around it.
  Triple<Index> margin{};  ///< Cells of layer before the grid, on the user's axes.
  Clock clock;
  double reference = 0;  ///< Cells hold their difference from this value.
  std::vector<std::string> history_columns;
  Receivers receivers;
  PreviewStyle preview;
  /// Keys that a resumed run may change, beside those of all decks.
  std::vector<std::string> adjustable_keys;

  /// The cells that a step updates.
  Index stored_cells() const { return layout.plane_cells() * layout.nz; }

  /// Where some of the grid's cells are stored, on the storage axes.
  Selection stored(Selection cells) const {
    for (int axis = 0; axis < 3; ++axis) {
      cells[axis].first += margin[axis];
    }
    return layout.from_user(cells);
  }

  /// The stored cells that are the grid's own.
  Selection interior() const { return stored(select_all(grid.shape)); }
};

/// A stored cell's part, along one axis, in the value at some position.
struct CellWeight {
  Index cell;
  double weight;
};

/// An array that a checkpoint keeps. Its name and shape are part of the checkpoint's format.
struct SavedArray {
  std::string name;
  ArrayId array;
  Index first_plane;
  checkpoint::Shape shape;

  Range planes() const { return {first_plane, first_plane + shape.planes}; }
};

/// An array of Real that has every stored cell.
template <class Real>
SavedArray saved_field(std::string name, ArrayId array, const Layout& layout) {
  return {std::move(name), array, 0, {layout.nz, layout.ny, layout.nx, layout.pitch, sizeof(Real)}};
}

/// A field that is written at the end, beside the equation's own.
struct DerivedField {
  std::string name;
  /// Returns the array that it has put the values in. It may spoil all state but the field.
  std::function<ArrayId(Engine& engine, Index step)> compute;
};

/// A deck's physics. docs/adding-an-equation.md shows how to add one.
class Equation {
 public:
  virtual ~Equation() = default;

  virtual const EquationInfo& info() const = 0;

  /// Set the read-only arrays, and the state at step 0. They throw InputError where an input file
  /// is unusable.
  virtual void load_constants(Engine& engine) = 0;
  virtual void load_initial_state(Engine& engine) = 0;
  /// Every array of state, as it lies between passes at `step`.
  virtual std::vector<SavedArray> state(Index step) const = 0;

  /// The stages that take the grid from step `steps.begin` to step `steps.end`.
  virtual std::unique_ptr<Program> program(Range steps) = 0;

  /// The array that holds the field at step `pass.end`, in a pass that began at `pass.begin`.
  /// Between passes the two are equal.
  virtual ArrayId field_array(Range pass) const = 0;
  /// An array that keeps the field's largest magnitude so far, if there is one.
  virtual std::optional<ArrayId> peak_array() const { return std::nullopt; }

  virtual std::vector<DerivedField> derived_fields() const { return {}; }
  /// Null where steps are steps in time.
  virtual Iteration* iteration() { return nullptr; }

  /// How the field is interpolated to a position along one of the user's axes.
  virtual std::vector<CellWeight> weights_along(int axis, double position) const = 0;

  /// Queues a Tally of the interior of some planes of the field in `array`. It may read their
  /// neighbours if the workload has a closing stage.
  virtual void tally(ArrayId array, Range planes, Totals* totals, Stage& stage) const = 0;
  /// A value for each of the history's columns, from the Totals of the whole grid at `step`.
  virtual std::vector<double> history_row(Index step, const Totals& totals) = 0;
};

}  // namespace spillway
