#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/layout.hpp"
#include "core/selection.hpp"
#include "engine/engine.hpp"
#include "io/checkpoint/format.hpp"
#include "io/output/preview.hpp"
#include "kernels/items.hpp"
#include "kernels/tally.hpp"
#include "solvers/early_check.hpp"
#include "solvers/iteration.hpp"
#include "solvers/overview.hpp"
#include "solvers/sections/clock.hpp"
#include "solvers/sections/receivers_section.hpp"

namespace spillway {

/// The name of `EquationInfo::reference` among a checkpoint's settings.
inline constexpr const char* reference_key = "reference";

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
  Overview overview;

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

/// A receiver whose value is no fixed weighting of cells.
struct CellProbe {
  std::vector<Triple<Index>> cells;  ///< Stored cells, on the user's axes.
  /// From the field in those cells at `step`. One thread at a time may call it.
  std::function<double(std::span<const double> values, Index step)> read;
};

/// The cells that hold no matter, by their label in an array.
struct Voids {
  ArrayId labels;
  std::vector<bool> is_void;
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

/// The steps of a pass, and where the grid is in memory whole.
struct Course {
  Range steps;
  std::vector<Index> stops;  ///< Every step from the first to the last, unless steps are fused.
};

/// A program whose stages may take several steps.
class FusedProgram : public Program {
 public:
  /// Queues sums over the field as it is after the first `steps` of stage `number`.
  virtual void sum_within(Index number, Index steps, const TapSums& sums, Range planes,
                          KernelQueue& queue) const = 0;
};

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

  /// The stages that take the grid along a course: a FusedProgram if the workload has
  /// `fusable_steps`.
  virtual std::unique_ptr<Program> program(const Course& course) = 0;

  /// The array that holds the field at `step`, which is so many `stops` into a pass.
  virtual ArrayId field_array(Index step, Index stops) const = 0;
  /// An array that keeps the field's largest magnitude so far, if there is one.
  virtual std::optional<ArrayId> peak_array() const { return std::nullopt; }

  virtual std::vector<DerivedField> derived_fields() const { return {}; }
  /// Null where steps are steps in time.
  virtual Iteration* iteration() { return nullptr; }

  /// How the field is interpolated to a position along one of the user's axes.
  virtual std::vector<CellWeight> weights_along(int axis, double position) const = 0;
  /// What stands in for that at a receiver, if anything does.
  virtual std::optional<CellProbe> cell_probe(Index /*receiver*/) const { return std::nullopt; }
  /// Pictures leave these cells out.
  virtual std::optional<Voids> voids() const { return std::nullopt; }

  /// Queues a Tally of the interior of some planes of the field in `array`. It may read their
  /// neighbours if the workload has a closing stage.
  virtual void tally(ArrayId array, Range planes, Totals* totals, KernelQueue& queue) const = 0;
  /// A value for each of the history's columns, from the Totals of the whole grid.
  virtual std::vector<double> history_row(const Totals& totals) const = 0;
};

}  // namespace spillway
