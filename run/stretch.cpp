#include "run/stretch.hpp"

#include "engine/planner.hpp"

namespace spillway {

Stretch next_stretch(const Equation& equation, const Workload& workload, Index most_turns,
                     Moment begin, Index last_step) {
  if (!equation.turns || equation.turns->mean == 1 || begin.step == last_step) {
    return Stretch::of(
        {begin.step, begin.step + next_pass_steps(workload, most_turns, last_step - begin.step)});
  }
  const Index rest = equation.turns->in_step(begin.step) - begin.turn;
  Stretch stretch{begin, {begin.step + 1}, next_pass_steps(workload, most_turns, rest)};
  if (stretch.turns < rest) {
    stretch.end = {begin.step, begin.turn + stretch.turns};
  }
  for (; begin.turn == 0 && stretch.end.turn == 0 && stretch.end.step < last_step;
       ++stretch.end.step) {
    const Index more = equation.turns->in_step(stretch.end.step);
    if (stretch.turns + more > most_turns) {
      break;
    }
    stretch.turns += more;
  }
  return stretch;
}

double steps_done_at(const Equation& equation, Moment moment) {
  return static_cast<double>(moment.step) +
         (moment.turn == 0 ? 0
                           : static_cast<double>(moment.turn) /
                                 static_cast<double>(equation.turns->in_step(moment.step)));
}

}  // namespace spillway
