#include "solvers/sections/signal.hpp"

#include <cmath>
#include <deque>

#include <fmt/format.h>

#include "io/formula/gauss.hpp"
#include "io/formula/quadrature.hpp"

namespace spillway {
namespace {

/// A run that has begun takes far more trouble over a step than set-up would accept.
constexpr Index pieces_at_set_up = 20'000;
constexpr Index pieces_in_a_run = 1'000'000;

Expression parse_signal(const DeckValue& key, std::optional<double> fallback) {
  const std::string text = fallback && !key ? fmt::format("{}", *fallback) : read_formula(key, "t");
  return key.blame([&] { return Expression(text, {"t"}); });
}

std::optional<double> constant_of(const Expression& formula) {
  return formula.uses(0) ? std::nullopt : std::optional(formula.at({}));
}

formula::Region region_of(Step span) {
  return {formula::Interval{span.start, span.start + span.length}};
}

}  // namespace

std::string read_formula(const DeckValue& key, std::string_view variables) {
  constexpr std::size_t longest = 20'000;
  if (key.is_number()) {
    return fmt::format("{}", key.number());
  }
  if (!key.is_text()) {
    key.expected(fmt::format("a number, or a formula in {} in quotes", variables));
  }
  if (key.text().size() > longest) {
    key.refuse(fmt::format("a formula may have at most {} characters; shorten it", longest));
  }
  return key.text();
}

Signal::Signal(const DeckValue& key, std::optional<double> fallback, Sign sign)
    : key_(key),
      sign_(sign),
      table_(key.is_table() ? std::make_shared<const TimeTable>(key) : nullptr),
      formula_(table_ ? Expression("t", {"t"}) : parse_signal(key, fallback)),
      constant_(constant_of(formula_)) {}

Signal::Signal(DeckValue key, const std::string& text)
    : key_(std::move(key)),
      sign_(Sign::any),
      formula_(text, {"t"}),
      constant_(constant_of(formula_)) {}

double Signal::at(double time) const {
  const double value = table_ ? table_->at(time) : (constant_ ? *constant_ : formula_.at({time}));
  if (!std::isfinite(value) || (sign_ == Sign::non_negative && value < 0)) {
    key_.refuse(fmt::format("is {} at t = {:.6g} s; it must be a finite number{} at all times",
                            value, time, sign_ == Sign::non_negative ? ", 0 or more," : ""));
  }
  return value;
}

std::optional<double> Signal::finite_at(double time) const {
  const double value = table_ ? table_->at(time) : formula_.at({time});
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

bool Signal::middle_suffices(Step span, double step_length) const {
  const formula::Bounds bounds = formula_.bounds(formula::interior_of(region_of(span)));
  return bounds.defined != formula::Defined::partly &&
         formula::gauss_error(bounds, 0, step_length, 1) <= rate_tolerance * bounds.values.least();
}

double Signal::integrated(Step step, Index most_pieces) const {
  const formula::Mean mean =
      formula::mean_over(formula_, region_of(step), {.relative = 2e-5, .most_pieces = most_pieces});
  if (mean.resolved) {
    return sign_ == Sign::non_negative ? std::max(mean.value, 0.0) : mean.value;
  }
  const std::optional<double> factor = formula::resolving_factor(formula_, region_of(step), mean);
  key_.refuse(factor
                  ? fmt::format("changes too often near t = {:.6g} s to be integrated over a "
                                "step; give its average instead, or a time.dt of {:.3g} s or less",
                                mean.hardest[0], 0.995 * step.length / *factor)
                  : fmt::format("has no finite integral near t = {:.6g} s, at any step; bound it",
                                mean.hardest[0]));
}

double Signal::mean_over(Step step) const {
  if (constant_) {
    return at(step.start);
  }
  return table_ ? table_->mean_over(step) : integrated(step, pieces_in_a_run);
}

double Signal::rate_over(Step step) const {
  const double middle = at(step.start + step.length / 2);
  if (table_) {
    return mean_over(step);
  }
  if (constant_ || middle_suffices(step, step.length)) {
    return middle;
  }
  const double mean = mean_over(step);
  return std::abs(mean - middle) <= rate_tolerance * std::abs(mean) ? middle : mean;
}

/// The starts lag by half a step. That cancels over a rise and a fall, but not where one of them is
/// a jump. Steps are judged in fixed spans, so that the answer does not depend on the run's length.
bool Signal::starts_suffice(double dt, Index number, double rest) const {
  constexpr Index span_steps = 4096;
  const Index span = number / span_steps;
  if (const Index known = *verdict_; known / 2 == span) {
    return known % 2 == 1;
  }
  const Index first = std::max<Index>(span - 1, 0) * span_steps;
  std::vector<double> times(2 * ((span + 2) * span_steps - first) + 1);
  for (std::size_t half = 0; half < times.size(); ++half) {
    times[half] = (static_cast<double>(first) + static_cast<double>(half) / 2) * dt;
  }
  std::vector<double> values(times.size());
  const std::array unused{0.0};
  formula_.evaluate({times, unused, unused}, values);
  double lag = 0;
  double whole = 0;
  for (std::size_t middle = 1; middle < values.size(); middle += 2) {
    const double early = values[middle] - values[middle - 1];
    const double late = values[middle + 1] - values[middle];
    if (std::isfinite(early + late)) {
      lag += std::abs(early - late) <= 0.4 * std::abs(early + late) ? early : 0;
      whole += std::abs(values[middle] - rest);
    }
  }
  const bool suffice = std::abs(lag) <= 1e-3 * whole;
  *verdict_ = 2 * span + (suffice ? 1 : 0);
  return suffice;
}

double Signal::level_over(const Clock& clock, Index number, double rest) const {
  constexpr double steps_around = 32;
  constexpr double tolerance = 5e-3;
  const Step step = clock.step(number);
  const double start = at(step.start);
  if (constant_) {
    return start;
  }
  if (table_ || !starts_suffice(clock.dt, number, rest)) {
    return mean_over(step);
  }
  const double earliest = std::max(step.start - steps_around * step.length, 0.0);
  const formula::Bounds around =
      formula_.bounds(region_of({earliest, 2 * steps_around * step.length}));
  const double swing = std::isfinite(around.values.width()) ? around.values.width() : 0;
  if (2 * formula::gauss_error(around, 0, step.length, 1) <= tolerance * swing) {
    return start;
  }
  const double mean = mean_over(step);
  const double end = finite_at(step.start + step.length).value_or(start);
  const bool straight = std::abs(mean - (start + end) / 2) <= 0.1 * std::abs(end - start);
  return straight || std::abs(mean - start) <= 1e-12 * std::abs(start) ? start : mean;
}

double Signal::rough_mean(Step span) const {
  return table_ ? table_->mean_over(span)
                : formula::mean_over(formula_, region_of(span),
                                     {.relative = 1e-4, .most_pieces = 2000})
                      .value;
}

bool Signal::is_doubtful_in(Step span, double length) const {
  const formula::Bounds bounds = formula_.bounds(formula::interior_of(region_of(span)));
  return bounds.defined == formula::Defined::partly ||
         formula::gauss_error(bounds, 0, length, 1) > 0.01 * bounds.values.most();
}

formula::Interval Signal::range(const Clock& clock) const {
  constexpr int parts = 256;
  if (table_) {
    return table_->range_in({0, clock.end});
  }
  formula::Interval all{HUGE_VAL, -HUGE_VAL};
  for (int part = 0; part < (constant_ ? 1 : parts); ++part) {
    const Step span{clock.end * part / parts, clock.end / parts};
    all = hull(all, formula_.bounds(region_of(span)).values);
  }
  return all;
}

double Signal::bend_in(Step span) const {
  if (table_) {
    return table_->bend_in(span);
  }
  const formula::Bounds bounds = formula_.bounds(formula::interior_of(region_of(span)));
  return bounds.breaks[0] ? bounds.values.width()
                          : std::fmin(bounds.values.width(),
                                      bounds.curvature[0] * span.length * span.length / 8);
}

void Signal::check_table(const Clock& clock) const {
  if (const double least = range(clock).low; sign_ == Sign::non_negative && least < 0) {
    key_.refuse(fmt::format("the table falls to {:.6g}; it must be 0 or more", least));
  }
  const auto [first, last] = table_->times();
  if (first >= clock.end && clock.end > 0) {
    key_.refuse(fmt::format(
        "the table starts at {:.10g} s, after the run ends; count its times from the run's start",
        first));
  }
  if (first > 1e-3 * clock.end || last < (1 - 1e-3) * clock.end) {
    key_.warn(
        fmt::format("the table covers {:.6g} to {:.6g} s of a run of {:.6g} s, and keeps its first "
                    "and last values beyond that; add rows to say otherwise",
                    first, last, clock.end));
  }
}

void Signal::check_resolved(const Clock& clock) const {
  constexpr std::size_t most_spans = 128;
  if (table_) {
    return check_table(clock);
  }
  std::deque<Range> spans;
  const auto add = [&](Range steps) {
    const double start = clock.time(steps.begin);
    if (!steps.empty() && !middle_suffices({start, clock.time(steps.end) - start}, clock.dt)) {
      spans.push_back(steps);
    }
  };
  add({0, constant_ ? 0 : clock.steps});
  while (!spans.empty()) {
    const Range steps = spans.front();
    spans.pop_front();
    const Index middle = steps.begin + steps.size() / 2;
    if (steps.size() > 1 && spans.size() < most_spans) {
      add({steps.begin, middle});
      add({middle, steps.end});
      continue;
    }
    integrated(clock.step(middle), pieces_at_set_up);
    // The list is full of spans that are rough throughout, so one step stands for each.
    for (; steps.size() > 1 && !spans.empty(); spans.pop_front()) {
      integrated(clock.step(spans.front().begin), pieces_at_set_up);
    }
  }
}

}  // namespace spillway
