#pragma once

#include <mutex>

#include "core/grid.hpp"
#include "io/formula/cover.hpp"
#include "solvers/sections/signal.hpp"

namespace spillway {

/// A formula in x, y, z and perhaps t, whose means over cells and steps are taken as a run goes.
/// Any thread may ask.
class Pattern {
 public:
  /// With a `face` of the grid, it is taken on that alone. Faults are blamed on `key`.
  Pattern(const DeckValue& key, const std::string& text, const Grid& grid, std::optional<int> face);

  /// The same, but 0 wherever `region` is.
  Pattern(const Pattern& whole, const std::string& region);

  const DeckValue& key() const { return key_; }
  const std::string& text() const { return text_; }
  bool is_confined() const { return is_confined_; }
  /// Those of all its terms.
  formula::Instructions instructions() const;
  bool moves() const { return formula_.uses(formula::time_axis); }
  /// On its face, if it has one.
  double at(Triple<double> position, double time) const;
  /// The range of some samples up to time `end`. It refuses one that is no number.
  formula::Interval sampled_range(double end) const;

  formula::Cover cover(Step span) const { return cover_in_steps(span, span.length); }
  /// The same for one of a clock's steps, which may share it with the steps around.
  formula::Cover cover(const Clock& clock, Index number) const;

 private:
  void set_terms(const std::string& sum, const std::string& region);
  formula::Cover cover_in_steps(Step span, double step_length) const;

  DeckValue key_;
  std::string text_;
  bool is_confined_ = false;
  formula::MovingFormula formula_;
  std::vector<formula::MovingFormula> terms_;
  Grid grid_;
  formula::Region space_;
  mutable std::mutex mutex_;
  mutable Index shared_from_ = -1;  ///< The first of the steps that were last looked at together.
  mutable std::optional<formula::Cover> shared_;
};

/// A value in space and time: a `signal`, times any `pattern`.
struct Drive {
  Signal signal;
  std::shared_ptr<const Pattern> pattern;

  bool moves() const { return signal.varies() || (pattern && pattern->moves()); }
  /// Roughly, up to time `end`.
  formula::Interval range(double end) const;
};

/// Whether a key is a formula that uses t, or names a table of text.
bool varies_in_time(const DeckValue& key);

/// Reads a number, a table, or a formula in x, y, z and t.
Drive read_drive(const DeckValue& key, const Grid& grid, std::optional<int> face = std::nullopt,
                 Signal::Sign sign = Signal::Sign::any);

}  // namespace spillway
