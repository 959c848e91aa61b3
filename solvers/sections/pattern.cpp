#include "solvers/sections/pattern.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "solvers/sections/pattern_means.hpp"

namespace spillway {
namespace {

formula::MovingFormula parse_moving(const DeckValue& key) {
  const std::string text = read_formula(key, "x, y, z and t");
  return key.blame([&] { return formula::MovingFormula(text); });
}

}  // namespace

Pattern::Pattern(const DeckValue& key, const std::string& text, const Grid& grid,
                 std::optional<int> face)
    : key_(key),
      text_(text),
      formula_(key.blame([&] { return formula::MovingFormula(text); })),
      grid_(grid) {
  for (int axis = 0; axis < 3; ++axis) {
    space_[axis] = {grid.origin[axis], grid.far_face(axis)};
  }
  if (face) {
    formula::Interval& side = space_[*face / 2];
    side.low = side.high = *face % 2 == 0 ? side.low : side.high;
  }
  set_terms(text, "");
}

Pattern::Pattern(const Pattern& whole, const std::string& region)
    : key_(whole.key_),
      text_(fmt::format("({}) ? ({}) : 0", region, whole.text_)),
      is_confined_(true),
      formula_(key_.blame([&] { return formula::MovingFormula(text_); })),
      grid_(whole.grid_),
      space_(whole.space_) {
  set_terms(whole.text_, region);
}

void Pattern::set_terms(const std::string& sum, const std::string& region) {
  for (const std::string& term : formula::terms_of(sum)) {
    terms_.push_back(key_.blame([&] {
      return formula::MovingFormula(region.empty() ? term
                                                   : fmt::format("({}) ? {} : 0", region, term));
    }));
  }
  for (const formula::MovingFormula& term : terms_) {
    for (int depth = 0; const formula::Instruction& instruction : term.instructions()) {
      depth += 1 - formula::operand_count(instruction.operation);
      if (depth > Program::deepest) {
        key_.refuse(fmt::format("it nests more than {} deep; simplify it", Program::deepest));
      }
    }
  }
}

formula::Instructions Pattern::instructions() const {
  formula::Instructions all;
  for (const formula::MovingFormula& term : terms_) {
    all.insert(all.end(), term.instructions().begin(), term.instructions().end());
  }
  return all;
}

double Pattern::at(Triple<double> position, double time) const {
  for (int axis = 0; axis < 3; ++axis) {
    position[axis] = std::clamp(position[axis], space_[axis].low, space_[axis].high);
  }
  return formula_.at({position[0], position[1], position[2], time});
}

formula::Interval Pattern::sampled_range(double end) const {
  constexpr int along_side = 7;
  constexpr int moments = 5;
  formula::Interval all{HUGE_VAL, -HUGE_VAL};
  const auto sample = [&](const formula::Region& region, double time) {
    for (int point = 0; point < along_side * along_side * along_side; ++point) {
      Triple<double> place{};
      for (int axis = 0, rest = point; axis < 3; ++axis, rest /= along_side) {
        place[axis] = std::lerp(region[axis].low, region[axis].high,
                                (rest % along_side + 0.499) / along_side);
      }
      const double value = at(place, time);
      if (!std::isfinite(value)) {
        key_.refuse(fmt::format(
            "is {} at [{:.6g}, {:.6g}, {:.6g}] m and t = {:.6g} s; it must be a finite number "
            "throughout",
            std::isnan(value) ? "NaN" : "infinite", place[0], place[1], place[2], time));
      }
      all = hull(all, {value, value});
    }
  };
  for (int moment = 0; moment < (moves() ? moments : 1); ++moment) {
    const double time = end * (moment + 1e-6) / (moments - 0.99);
    sample(space_, time);
    const formula::Cover boxes = cover_in_steps({time, 0}, 1);
    for (const formula::CoverBox& box : std::span(boxes.boxes).first(boxes.count)) {
      sample({box.sides[0], box.sides[1], box.sides[2]}, time);
    }
  }
  return all;
}

formula::Cover Pattern::cover_in_steps(Step span, double step_length) const {
  const formula::Interval time{span.start, span.start + span.length};
  return cover_of(terms_, {space_[0], space_[1], space_[2], moves() ? time : formula::Interval{}},
                  {grid_.spacing[0], grid_.spacing[1], grid_.spacing[2], step_length});
}

formula::Cover Pattern::cover(const Clock& clock, Index number) const {
  constexpr Index steps_together = 64;
  const Index first = number / steps_together * steps_together;
  const std::lock_guard lock(mutex_);
  if (std::exchange(shared_from_, first) != first) {
    const double start = static_cast<double>(first) * clock.dt;
    shared_ = cover_in_steps({start, steps_together * clock.dt}, clock.dt);
    if (!shared_->resolved || shared_->count == formula::Cover::most_boxes ||
        shared_->points > 2 * cover({start, clock.dt}).points + 1e4) {
      shared_.reset();
    }
  }
  return shared_ ? *shared_ : cover(clock.step(number));
}

formula::Interval Drive::range(double end) const {
  const formula::Interval factor = signal.range({.end = end});
  const formula::Interval shape = pattern ? pattern->sampled_range(end) : formula::Interval{1, 1};
  const auto [low, high] = std::minmax({factor.low * shape.low, factor.low * shape.high,
                                        factor.high * shape.low, factor.high * shape.high});
  return {low, high};
}

bool varies_in_time(const DeckValue& key) {
  if (key.is_table()) {
    const std::string kind =
        key["file"].is_text()
            ? lower_case(std::filesystem::path(key["file"].text()).extension().string())
            : "";
    return !key["shape"] && !key["type"] && (kind == ".csv" || kind == ".tsv" || kind == ".txt");
  }
  return key.is_text() && parse_moving(key).uses(formula::time_axis);
}

Drive read_drive(const DeckValue& key, const Grid& grid, std::optional<int> face,
                 Signal::Sign sign) {
  if (key.is_text()) {
    if (const formula::MovingFormula whole = parse_moving(key);
        whole.uses(0) || whole.uses(1) || whole.uses(2)) {
      const formula::Factors factors = formula::factors_of(key.text());
      return {Signal(key, factors.in_time),
              std::make_shared<const Pattern>(key, factors.rest, grid, face)};
    }
  }
  return {Signal(key, std::nullopt, sign)};
}

}  // namespace spillway
