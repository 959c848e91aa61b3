#pragma once

#include "engine/ranks.hpp"
#include "io/checkpoint/reader.hpp"
#include "io/checkpoint/writer.hpp"
#include "solvers/equation.hpp"

namespace spillway {

/// Where a run is among its equation's phases. Steps count on from one phase to the next.
class Phases {
 public:
  explicit Phases(Equation& equation) : equation_(equation), last_step_(equation.clock.steps) {}

  int number() const { return number_; }
  const Phase& present() const { return equation_.phases[number_]; }
  Index first_step() const { return first_step_; }
  /// The present phase ends here, as far as was known at the last `review`.
  Index last_step() const { return last_step_; }
  /// The last step whose field a longer run would pass through as well.
  Index last_whole_step() const { return std::min(last_step_, equation_.clock.last_whole_step()); }
  /// Estimates the steps of all the phases together.
  Index likely_steps() const;

  /// Whether the present phase ends on what it measures.
  bool has_checks() const { return static_cast<bool>(present().end.next_check); }
  /// Whether such a phase is measured at `step`.
  bool checks(Index step) const;
  /// Whether a pass that takes steps from there opens a Cycle.
  bool opens_cycle(Index step) const {
    return has_checks() && (step == first_step_ || checks(step));
  }
  /// The first step after `step` at which the phase needs a pass to end.
  Index next_pass_end(Index step) const;

  /// Tells every rank what the lead has found by `step`, and moves the phase's end to suit.
  void review(Index step, Ranks& ranks);
  /// Whether the present phase has ended well at `step`, and another follows.
  bool hands_over(Index step) const;
  void begin_next();

  void save(checkpoint::Writer& file) const;
  void restore(const checkpoint::Reader& file);
  /// The final files of the phases that had ended by a checkpoint.
  std::vector<std::string> files_finished_by(const checkpoint::Reader& file) const;

 private:
  /// A checkpoint of one phase that learns nothing holds no progress.
  bool has_progress() const;

  Equation& equation_;
  int number_ = 0;
  Index first_step_ = 0;
  Index last_step_;
};

}  // namespace spillway
