#pragma once

#include <atomic>
#include <memory>

#include "io/deck/deck.hpp"
#include "io/formula/expression.hpp"
#include "solvers/sections/time_table.hpp"

namespace spillway {

/// A number or a formula as text. `variables` lists the formula's, for the message.
std::string read_formula(const DeckValue& key, std::string_view variables);

/// A deck's number, its formula in the time t, or its table. What it gives for a step does not
/// depend on the run's length, and any thread may ask. It throws InputError where the formula has
/// no usable value.
class Signal {
 public:
  enum class Sign { any, non_negative };

  /// With no `fallback`, the key must exist.
  explicit Signal(const DeckValue& key, std::optional<double> fallback = std::nullopt,
                  Sign sign = Sign::any);

  /// A formula in t that is a part of what `key` says.
  Signal(DeckValue key, const std::string& text);

  bool varies() const { return !constant_; }
  bool is_table() const { return table_ != nullptr; }
  std::string table_unit() const { return table_ ? table_->unit() : ""; }
  const DeckValue& key() const { return key_; }
  bool is_zero() const { return constant_ == 0.0; }
  /// A table has none.
  std::string text() const { return "(" + formula_.text() + ")"; }
  /// Another formula, whose faults are blamed on this one's key.
  Signal derived(const std::string& text) const { return {key_, text}; }

  double at(double time) const;
  std::optional<double> finite_at(double time) const;

  /// The mean over a step of a rate, such as a flux. It is the value at the middle where that is
  /// within `rate_tolerance` of it.
  double rate_over(Step step) const;
  /// The value at the start of a step of a level, such as a temperature, if it changes smoothly and
  /// that keeps the integral of its departure from `rest`. Otherwise it is the mean.
  double level_over(const Clock& clock, Index number, double rest) const;
  /// The mean over a step, however smooth it is.
  double mean_over(Step step) const;
  /// The mean over any time, as well as a little work can find it.
  double rough_mean(Step span) const;
  /// Whether it may jump in a span, or bend too much within so short a `length` for one sample.
  bool is_doubtful_in(Step span, double length) const;
  /// Bounds on its values during a run.
  formula::Interval range(const Clock& clock) const;
  /// How far it may lie from a straight line within a span.
  double bend_in(Step span) const;

  /// Looks among the roughest of a run's steps for one over which it cannot be integrated. It
  /// warns of a table that does not cover the run.
  void check_resolved(const Clock& clock) const;

  static constexpr double rate_tolerance = 5e-4;

 private:
  void check_table(const Clock& clock) const;
  bool middle_suffices(Step span, double step_length) const;
  bool starts_suffice(double dt, Index number, double rest) const;
  double integrated(Step step, Index most_pieces) const;

  DeckValue key_;
  Sign sign_;
  std::shared_ptr<const TimeTable> table_;
  Expression formula_;
  std::optional<double> constant_;
  /// What `starts_suffice` last found: twice the number of the span, and 1 more if they do.
  std::shared_ptr<std::atomic<Index>> verdict_ = std::make_shared<std::atomic<Index>>(-2);
};

}  // namespace spillway
