#pragma once

#include "run/field_arrays.hpp"
#include "run/survey/itinerary.hpp"

namespace spillway {

/// The arrays of a batch's fields and, for a gradient, those of its tape and its stored states.
///
/// A gradient steps its forward fields in temporary arrays, which never cross the link. Each pass
/// copies them from a stored state, and may end by copying them to one.
struct BatchArrays {
  BatchArrays(const Equation& equation, const BatchPlan& plan);

  /// Puts the forward fields back in the arrays that a pass starts with.
  void rewind();

  FieldArrays fields;
  /// The state that lasts from pass to pass in arrays of its own: all of it, or a gradient's
  /// adjoint fields and sums.
  FieldIds lasting;
  FieldIds forward;  ///< A gradient's other state, with the level before the present one first.
  std::vector<ArrayId> working;              ///< For those, as a pass starts.
  std::vector<std::vector<ArrayId>> stored;  ///< For those, in each room.
  std::vector<ArrayId> tape;                 ///< It begins with the two working levels.
};

}  // namespace spillway
