#pragma once

#include "engine/engine.hpp"
#include "io/checkpoint/reader.hpp"
#include "io/checkpoint/writer.hpp"
#include "kernels/tally.hpp"

namespace spillway {

class Recorder;

/// What the run loop needs of an equation whose steps are iterations towards an answer. It may
/// solve several parts in turn. The equation's clock ends where the present part does.
class Iteration {
 public:
  virtual ~Iteration() = default;

  /// Whether the answer is judged at `step`, which then has a row of history.
  virtual bool checks(Index step) const = 0;
  /// The first step after `step` at which a pass must end. It never depends on the plan.
  virtual Index next_check(Index step) const = 0;
  /// What it records at a check, before the history does.
  virtual Recorder& monitor() = 0;
  /// Takes the history's sums at a check, on the lead.
  virtual void judge(Index step, const Totals& totals) = 0;
  /// Tells every rank what the lead has found by `step`, and moves the clock's end to suit.
  virtual void review(Index step, Ranks& ranks) = 0;

  /// Once a part has ended: why it has no answer, if it has none.
  virtual std::optional<std::string> shortfall() const = 0;
  /// For estimates, since the cap is far above most runs.
  virtual Index likely_steps() const = 0;
  virtual int parts() const = 0;
  virtual int present_part() const = 0;
  bool has_next_part() const { return present_part() + 1 < parts(); }
  virtual void begin_next_part(Index step, Engine& engine) = 0;
  /// The file for a part's fields.
  virtual std::string final_name(int part) const = 0;

  /// A few words on how far it has got.
  virtual std::string standing() const = 0;
  /// Lines for people, and JSON for the summary.
  virtual std::vector<std::string> report() const = 0;
  virtual std::string result() const = 0;

  virtual void save(checkpoint::Writer& file) const = 0;
  virtual void restore(const checkpoint::Reader& file) = 0;
  /// The parts that had ended by a checkpoint.
  virtual int parts_before(const checkpoint::Reader& file) const = 0;
};

}  // namespace spillway
