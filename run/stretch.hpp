#pragma once

#include "engine/workload.hpp"
#include "solvers/equation.hpp"

namespace spillway {

/// A place in a run: so many whole steps, and so many turns of the next.
struct Moment {
  Index step = 0;
  Index turn = 0;
};

/// What one pass covers: whole steps, or a part of one long step.
struct Stretch {
  Moment begin;
  Moment end;
  Index turns;

  /// For an equation whose steps are one turn each.
  static Stretch of(Range steps) { return {{steps.begin}, {steps.end}, steps.size()}; }
};

/// The next pass of up to `most_turns`, which goes no further than `last_step`.
Stretch next_stretch(const Equation& equation, const Workload& workload, Index most_turns,
                     Moment begin, Index last_step);

/// The steps done at a moment, with a fraction for the step under way.
double steps_done_at(const Equation& equation, Moment moment);

}  // namespace spillway
