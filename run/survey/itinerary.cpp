#include "run/survey/itinerary.hpp"

#include <cmath>

namespace spillway {
namespace {

/// The stretches that so many free `rooms` can reverse, if none is passed through more than so many
/// `times` on the way to another.
double reversible(Index rooms, Index times) {
  double count = times < 0 ? 0 : 1;
  for (Index i = 1; i <= std::min(rooms, times); ++i) {
    count = std::round(count * static_cast<double>(std::max(rooms, times) + i) /
                       static_cast<double>(i));
  }
  return count;
}

Index times_for(Index stretches, Index rooms) {
  Index times = rooms == 1 ? stretches - 1 : 0;
  while (reversible(rooms, times) < static_cast<double>(stretches)) {
    ++times;
  }
  return times;
}

/// How many of the stretches are to lie after the next stored state.
Index stretches_after(Index stretches, Index rooms) {
  const Index times = times_for(stretches, rooms);
  return std::llround(std::max(static_cast<double>(stretches) - reversible(rooms, times - 1),
                               reversible(rooms - 1, times - 1)));
}

}  // namespace

void Itinerary::resume(const Standing& standing) {
  standing_ = standing;
  stored_.assign(plan_.taped_steps > 0 && standing.latest > 0 ? 1 : 0, standing.latest);
}

std::optional<Index> Itinerary::latest_room() const {
  return stored_.empty() ? std::nullopt : std::optional(std::ssize(stored_) - 1);
}

Move Itinerary::next() {
  const Index from = standing_.latest;
  const Move move = plan_.taped_steps > 0
                        ? next_of_gradient()
                        : Move{{from, std::min(from + pass_steps_, steps_)}, standing_.unrecorded};
  standing_.unrecorded = std::max(standing_.unrecorded, move.steps.end + 1);
  standing_.latest =
      plan_.taped_steps == 0 ? move.steps.end : (stored_.empty() ? 0 : stored_.back());
  return move;
}

Move Itinerary::next_of_gradient() {
  const Range left{standing_.latest, steps_ - standing_.reversed};
  Move move{left, standing_.unrecorded, false, latest_room()};
  if (left.size() <= plan_.taped_steps) {
    move.reverses = has_recorded_all();
    if (move.reverses) {
      standing_.reversed += left.size();
      stored_.resize(latest_room().value_or(0));
      aim_ = 0;
    }
    return move;
  }
  if (left.begin >= aim_) {
    // A resumed run may have no room to spare. It then moves its latest state on.
    const Index free = plan_.stored_states - std::ssize(stored_);
    aim_ = left.end - plan_.taped_steps * stretches_after(ceil_div(left.size(), plan_.taped_steps),
                                                          std::max<Index>(free, 1));
    stored_.resize(stored_.size() + (free > 0 ? 1 : 0));
  }
  const Index passes = ceil_div(aim_ - left.begin, pass_steps_);
  move.steps.end = stored_.back() = left.begin + round_up(ceil_div(aim_ - left.begin, passes), 2);
  move.to = latest_room();
  return move;
}

double Itinerary::forward_steps(Index steps, const BatchPlan& plan) {
  const Index stretches = ceil_div(steps, plan.taped_steps);
  const Index times = times_for(stretches, plan.stored_states);
  const double advances = static_cast<double>(times) * static_cast<double>(stretches) -
                          reversible(plan.stored_states + 1, times - 1);
  return static_cast<double>(steps) * (1 + (advances + 1) / static_cast<double>(stretches));
}

}  // namespace spillway
