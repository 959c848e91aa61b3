#pragma once

#include <optional>
#include <vector>

#include "core/range.hpp"

namespace spillway {

/// How a survey's batches run. Nothing in it changes the result.
struct BatchPlan {
  Index together = 1;       ///< The most shots in a batch.
  Index taped_steps = 0;    ///< A gradient replays and reverses so many at a time. It is even.
  Index stored_states = 0;  ///< It has room for so many forward states.
};

/// What one pass does for a batch.
struct Move {
  Range steps;
  Index first_record;  ///< It records no step before this one.
  bool reverses = false;
  // A gradient's pass starts from a stored state, or else from rest, and may end by storing one.
  std::optional<Index> from;
  std::optional<Index> to;
};

/// The moves that take a batch to its end and, for a gradient, back again.
///
/// The adjoint needs the forward steps in reverse order, so stretches of them are replayed from
/// stored states. Those are placed by Griewank's binomial rule, which repeats the fewest steps.
class Itinerary {
 public:
  /// How far it has got, in terms that suit any plan.
  struct Standing {
    Index unrecorded = 0;  ///< The first step that is.
    Index reversed = 0;    ///< The steps whose adjoint is done, which are the last.
    Index latest = 0;      ///< The step of the latest state that is at hand.
  };

  /// `pass_steps` is the most in a move that only goes forwards.
  Itinerary(Index steps, Index pass_steps, const BatchPlan& plan)
      : steps_(steps), pass_steps_(pass_steps), plan_(plan) {}

  /// Any state must then be put in the first room.
  void resume(const Standing& standing);
  /// It must not be `done`.
  Move next();

  const Standing& standing() const { return standing_; }
  /// Where the latest state is stored, if a gradient has any.
  std::optional<Index> latest_room() const;
  bool has_recorded_all() const { return standing_.unrecorded > steps_; }
  bool done() const {
    return has_recorded_all() && (plan_.taped_steps == 0 || standing_.reversed == steps_);
  }
  /// Each step counts once as it is recorded, and once as it is reversed.
  Index steps_done() const {
    return std::max<Index>(standing_.unrecorded - 1, 0) + standing_.reversed;
  }

  /// The forward steps of a gradient, with all that it repeats.
  static double forward_steps(Index steps, const BatchPlan& plan);

 private:
  Move next_of_gradient();

  Index steps_;
  Index pass_steps_;
  BatchPlan plan_;
  Standing standing_;
  std::vector<Index> stored_;  ///< The step of the state in each room, rising.
  Index aim_ = 0;              ///< The last of those is on its way to this step.
};

}  // namespace spillway
