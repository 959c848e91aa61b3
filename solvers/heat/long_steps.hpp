#pragma once

#include <map>
#include <mutex>

#include "solvers/heat/settings.hpp"

namespace spillway::heat {

/// One Runge-Kutta-Legendre step of second order (Meyer, Balsara and Aslam, J. Comput. Phys. 257,
/// 2014). Each stage sets a velocity to `momentum` times the last plus `gain` times the rate of
/// change, and moves by it. The step then keeps the part `blend` of the way that it has come.
struct Substep {
  Step span;
  Index stages;
  Index first_turn = 0;  ///< Among those of its step.

  /// Stages count from 0.
  double gain(Index stage) const;
  static double momentum(Index stage);
  double blend() const;
  /// The seconds for which a stage's rate counts in the end.
  double weight(Index stage) const;
  /// The time of that rate, as a part of the span. It goes up to 2.
  double phase(Index stage) const;

 private:
  double unit() const;
};

/// Cuts each of a clock's steps into Substeps that hold 0.1% of the change. One of any length is
/// stable, but it damps what a sudden change stirs up by only a third, so some twenty must follow
/// each. What it gives for a step does not depend on the run's length. Any thread may ask.
class LongSteps {
 public:
  /// `euler_step` is a stable one. The settings must outlive it.
  LongSteps(const Settings& settings, const Clock& clock, double euler_step);

  std::shared_ptr<const std::vector<Substep>> substeps(Index step) const;
  Index turns(Index step) const;
  /// From some of the steps.
  double mean_turns() const;
  /// Those of a step that needs no cuts, without listing them.
  double least_stages() const;
  Index least_turns() const { return stages_for(clock_.dt); }
  /// A drive that changes too often within a step to be followed, if those steps show one.
  std::optional<DeckValue> too_quick() const;

 private:
  /// The spans of one step over which the drives are nearly straight.
  struct Pieces {
    std::vector<Step> spans;
    double longest = HUGE_VAL;  ///< What moving patterns allow a substep.
    std::optional<DeckValue> too_quick;
  };

  const Pieces& pieces(Index step) const;
  /// How far a signal goes in so many steps. A temperature counts from the one that heats nothing.
  double size_of(const Signal& signal, Index steps) const;
  double tolerance_of(const Signal& signal, Index step) const;
  Pieces find_pieces(Index step) const;
  void follow_pattern(const Pattern& pattern, Step whole, Pieces& pieces) const;
  /// The longest substep that the changes before a step allow in it.
  double limit_from_before(Index step) const;
  std::vector<Substep> cut(Index step) const;
  Index stages_for(double length) const;
  std::vector<Index> sampled_steps() const;

  const Settings& settings_;
  Clock clock_;
  double euler_step_;
  double after_change_;  ///< The substeps that must follow one.
  bool has_fronts_;
  mutable std::recursive_mutex mutex_;
  mutable std::map<std::pair<const Signal*, Index>, double> sizes_;
  mutable std::map<Index, Pieces> pieces_;
  mutable std::map<Index, std::shared_ptr<const std::vector<Substep>>> substeps_;
};

/// A step for a deck that gives none. Samples and snapshots fall on it.
double default_long_step(const DeckValue& deck, const Settings& settings, double euler_step);

/// Notes that long steps would be much faster than the Euler's steps of `clock`, if they would.
void recommend_long_steps(const DeckValue& deck, const Settings& settings, const Clock& clock,
                          double euler_step, double cost_of_stage);

}  // namespace spillway::heat
