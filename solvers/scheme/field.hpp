#pragma once

#include <memory>
#include <optional>

#include "io/deck/deck.hpp"
#include "io/volume/volume.hpp"
#include "kernels/box.hpp"
#include "kernels/general_sweep.hpp"
#include "kernels/grid_values.hpp"
#include "solvers/scheme/stored_grid.hpp"

namespace spillway {

/// A position among an equation's fields.
using FieldId = int;

using FieldIds = std::vector<FieldId>;

inline FieldIds concatenated(std::initializer_list<FieldIds> lists) {
  FieldIds all;
  for (const FieldIds& list : lists) {
    all.insert(all.end(), list.begin(), list.end());
  }
  return all;
}

enum class Lifetime {
  state,        ///< It lasts from step to step, and checkpoints keep it.
  accumulated,  ///< Checkpoints keep it too, but it always starts at 0, and no step reads it.
  carried,      ///< It lasts from one turn of a step to the next, and starts at 0.
  temporary,    ///< Each step writes it before it reads it.
  constant,
  result,  ///< It is worked out at the end of a phase, in the array of a field of state.
  view,    ///< It has no array, but stands for another field's, or for one that a pass lends it.
};

enum class Element {
  real,  ///< Of the grid's precision.
  float64,
  label,
};

/// Whether snapshots, final.h5 and receivers have a field.
enum class Shown { by_default, on_request, never };

/// A box of stored cells, on the storage axes.
using Window = Triple<Range>;

inline Box box_of(const Window& window) {
  return {static_cast<int>(window[0].size()), static_cast<int>(window[1].size()), window[2],
          static_cast<int>(window[1].begin)};
}

/// What a field holds at the start.
struct FieldValues {
  DeckValue key;                   ///< Faults in reading them are blamed on it.
  std::shared_ptr<Volume> volume;  ///< Of the stored grid's shape.
};

/// A volume on the user's grid, with the stored grid's shape. The layers continue its edge.
std::unique_ptr<Volume> into_layers(std::shared_ptr<Volume> values, const StoredGrid& stored);

struct FieldSpec {
  std::string name;
  std::string unit;
  Lifetime lifetime = Lifetime::state;
  Element element = Element::real;
  Shown shown = Shown::by_default;    ///< Only state, constants and results can be.
  std::optional<FieldValues> values;  ///< With none, it starts at 0.
  /// Cells hold their difference from this value, which keeps digits for a small change.
  double reference = 0;
  /// It swings about 0, as a wave does. Pictures and spectra then assume so.
  bool about_zero = false;
  /// The storage axes along which it lies half a cell off: above a node, or below a cell's centre.
  Triple<bool> staggered{};
  /// Outputs take a cubic through its values, not a mean. It must lie above the nodes, along one
  /// axis.
  bool is_cubic = false;
  /// The part of a step by which its values are later than the clock. Traces and spectra allow for
  /// that.
  double ahead = 0;
  unsigned odd_faces = 0;  ///< A bit for each stored face whose mirror changes its sign.
  /// It exists only here, with so many `components` that each take a plane's rows in turn.
  std::optional<Window> window;
  Index components = 1;
  FieldId lies_in = 0;          ///< The field whose array a result or a view has.
  std::string saved_name;       ///< Its name in checkpoints, if that is another.
  bool may_be_unsaved = false;  ///< Earlier versions' checkpoints lack it. It then starts at 0.
  /// A temporary field may use this one's second array, between the stages that write that.
  std::optional<FieldId> borrows_from;

  bool is_saved() const { return lifetime == Lifetime::state || lifetime == Lifetime::accumulated; }
};

/// How a field lies in its array.
struct FieldLayout {
  Range planes;
  Index rows;
  Index columns;
  Index pitch;
  Index value_bytes;
  Array<Axis, 3> axes;
  Array<int, 3> other_side{};  ///< GridValues says what these two mean.
  int cubic_axis = -1;
  bool has_high_layer = false;  ///< Along that axis.

  FieldLayout(const FieldSpec& field, const StoredGrid& stored);

  Index plane_bytes() const { return rows * pitch * value_bytes; }

  template <class T>
  GridValues<T> on_grid(const PlaneRing<const T>& values) const {
    return {values, pitch, other_side, axes, cubic_axis};
  }

  /// Returns the cells that `on_grid` reads for each value.
  Reach reach_on_grid() const;
};

/// Calls `action` with a zero of the type that a field stores.
template <class Action>
void with_element(const FieldLayout& layout, const Action& action) {
  if (layout.value_bytes == sizeof(Label)) {
    action(Label{});
  } else {
    with_real(layout.value_bytes == sizeof(float) ? Precision::float32 : Precision::float64,
              action);
  }
}

}  // namespace spillway
