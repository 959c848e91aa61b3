#include "solvers/heat/parts/property_curves.hpp"

#include <fmt/format.h>

#include "io/formula/gauss.hpp"
#include "io/formula/quadrature.hpp"

namespace spillway::heat {
namespace {

constexpr int middle_knot = Knots::pieces_each_way;
constexpr int capacity_values = 3;

const std::vector<double>& all_knots() {
  static const std::vector<double> knots = [] {
    std::vector<double> all;
    for (int number = -middle_knot; number <= middle_knot; ++number) {
      all.push_back(Knots::at(number));
    }
    return all;
  }();
  return knots;
}

/// Straight between points whose `xs` never fall, and beyond the ends.
double interpolated(const std::vector<double>& xs, const std::vector<double>& ys, double x) {
  const auto above = std::upper_bound(xs.begin() + 1, xs.end() - 1, x) - xs.begin();
  const double run = xs[above] - xs[above - 1];
  return run > 0 ? std::lerp(ys[above - 1], ys[above], (x - xs[above - 1]) / run) : ys[above];
}

/// Through a value at each knot, in the order of the pieces.
template <class ValueAt>
std::vector<Line<double>> lines_through(const ValueAt& value_at) {
  const std::vector<double>& knots = all_knots();
  std::vector<Line<double>> lines;
  for (int piece = 0; piece < 2 * Knots::pieces_each_way; ++piece) {
    const int way = piece % 2 == 0 ? 1 : -1;
    const int near = middle_knot + way * (piece / 2);
    const double slope =
        (value_at(near + way) - value_at(near)) / (knots[near + way] - knots[near]);
    lines.push_back({slope, value_at(near) - slope * knots[near]});
  }
  return lines;
}

bool is_usable(double value, bool may_be_zero) {
  constexpr double largest = 1e18;  // It must stay within float32's range, whatever the spacing.
  return value < largest && (value > 0 || (may_be_zero && value == 0));
}

}  // namespace

PropertyCurves::PropertyCurves(MaterialLaws laws, double reference,
                               const std::vector<double>& starts)
    : laws_(std::move(laws)),
      reference_(reference),
      limits_{{{-HUGE_VAL, laws_.table, ""}, {HUGE_VAL, laws_.table, ""}}} {
  const auto start =
      std::ranges::find_if(starts, [this](double one) { return failure_at(one) == nullptr; });
  if (start == starts.end()) {
    const Property& failed = *failure_at(starts.front());
    failed.key.refuse(
        fmt::format("is {:.6g} at the starting temperature, T = {:.6g}; it must be positive there, "
                    "so check the formula, and set 'initial'",
                    failed.at(starts.front()), starts.front()));
  }
  start_ = *start;
  capacity_ = laws_.heat_capacity.at(start_);
  std::vector<double> temperatures = all_knots();
  std::ranges::for_each(temperatures, [reference](double& knot) { knot += reference; });
  const std::array unused{0.0};
  for (int which = 0; which <= capacity_values; ++which) {
    values_[which].resize(property(which).varies() ? temperatures.size() : 1);
    property(which).formula.evaluate(
        {std::span(temperatures).first(values_[which].size()), unused, unused}, values_[which]);
  }
  limits_ = {limit_from(start_, -1), limit_from(start_, 1)};
  invert_enthalpy();
}

const Property* PropertyCurves::failure_at(double temperature) const {
  for (const Property& along : laws_.conductivity) {
    if (along.varies() && !is_usable(along.at(temperature), true)) {
      return &along;
    }
  }
  const Property& capacity = laws_.heat_capacity;
  return capacity.varies() && !is_usable(capacity.at(temperature), false) ? &capacity : nullptr;
}

TemperatureLimit PropertyCurves::limit_from(double start, int direction) const {
  constexpr int halvings = 50;
  const std::vector<double>& knots = all_knots();
  const auto holds = [&](Index knot) {
    for (int which = 0; which <= capacity_values; ++which) {
      if (values_[which].size() > 1 && !is_usable(values_[which][knot], which != capacity_values)) {
        return false;
      }
    }
    return true;
  };
  double good = start;
  Index knot =
      std::ranges::upper_bound(knots, start - reference_) - knots.begin() - (direction < 0 ? 1 : 0);
  for (; knot >= 0 && knot < std::ssize(knots) && holds(knot); knot += direction) {
    good = reference_ + knots[knot];
  }
  if (knot < 0 || knot >= std::ssize(knots)) {
    return {direction * HUGE_VAL, laws_.table, ""};
  }
  double bad = reference_ + knots[knot];
  const Property* failed = failure_at(bad);
  const double value = failed->at(bad);
  for (int halving = 0; halving < halvings; ++halving) {
    const double between = (good + bad) / 2;
    (failure_at(between) == nullptr ? good : bad) = between;
  }
  return {good, failed->key,
          fmt::format("this turns {}; hold the formula level beyond its range, as in {}(T, {:.4g})",
                      value < 0 ? "negative" : (value == 0 ? "0" : "into no usable number"),
                      direction > 0 ? "min" : "max", std::lerp(start, good, 0.9))};
}

Range PropertyCurves::knots_in(formula::Interval temperatures) const {
  const std::vector<double>& knots = all_knots();
  const auto above = [&](double temperature) {
    return std::ranges::upper_bound(knots, temperature - reference_) - knots.begin();
  };
  const auto from = [&](double temperature) {
    return std::ranges::lower_bound(knots, temperature - reference_) - knots.begin();
  };
  const Index first = std::min(from(limits_[0].temperature), std::ssize(knots) - 1);
  const Index last = std::max(above(limits_[1].temperature) - 1, first);
  return {std::clamp(above(temperatures.low) - 1, first, last),
          std::clamp(from(temperatures.high), first, last) + 1};
}

WorstMaterial PropertyCurves::worst_in(formula::Interval temperatures, bool other_solids) const {
  const Range knots = laws_.varies() ? knots_in(temperatures) : Range{0, 1};
  WorstMaterial worst{{}, HUGE_VAL};
  Triple<double> diffusivity{};
  for (Index knot = knots.begin; knot < knots.end; ++knot) {
    const auto value = [&](int which) {
      return values_[which][values_[which].size() > 1 ? knot : 0];
    };
    worst.heat_capacity = std::min(worst.heat_capacity, value(capacity_values));
    for (int axis = 0; axis < 3; ++axis) {
      worst.conductivity[axis] = std::max(worst.conductivity[axis], value(axis));
      diffusivity[axis] = std::max(diffusivity[axis], value(axis) / value(capacity_values));
    }
  }
  // It need not conduct best where it holds least.
  double enough = HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis) {
    enough =
        std::fmin(enough, worst.conductivity[axis] / (diffusivity[axis] * (other_solids ? 2 : 1)));
  }
  worst.heat_capacity = laws_.varies() && std::isfinite(enough)
                            ? std::max(worst.heat_capacity, enough)
                            : worst.heat_capacity;
  return worst;
}

void PropertyCurves::confine(const std::array<TemperatureLimit, 2>& stable) {
  limits_[0] = stable[0].temperature > limits_[0].temperature ? stable[0] : limits_[0];
  limits_[1] = stable[1].temperature < limits_[1].temperature ? stable[1] : limits_[1];
  invert_enthalpy();
}

void PropertyCurves::hold_beyond(formula::Interval temperatures) {
  followed_ = temperatures;
  invert_enthalpy();
}

void PropertyCurves::widen_capacity() {
  widens_capacity_ = true;
  invert_enthalpy();
}

const Property& PropertyCurves::property(int which) const {
  return which == capacity_values ? laws_.heat_capacity : laws_.conductivity[which];
}

std::vector<double> PropertyCurves::integral_of(int which) const {
  constexpr double accuracy = 1e-5;
  const std::vector<double>& knots = all_knots();
  const std::vector<double>& values = values_[which];
  const Expression& formula = property(which).formula;
  const Range held = knots_in(followed_);
  const auto up_to = [&](int knot) {
    const double width = knots[knot] - knots[knot - 1];
    if (widens_capacity_ && which == capacity_values) {
      constexpr Index reach = 16;
      const Index first = std::clamp(knot - reach, held.begin, held.end - 1);
      return width *
             *std::max_element(values.begin() + first,
                               values.begin() + std::clamp(knot + reach, first + 1, held.end));
    }
    if (knot <= held.begin || knot >= held.end) {
      return width * values[knot <= held.begin ? held.begin : held.end - 1];
    }
    // A peak that stands for latent heat may be narrower than a piece.
    const formula::Region piece{
        formula::Interval{reference_ + knots[knot - 1], reference_ + knots[knot]}};
    const formula::Bounds bounds = formula.bounds(piece);
    const bool is_straight =
        2 * formula::gauss_error(bounds, 0, width, 1) <= accuracy * bounds.values.least();
    return width *
           (is_straight
                ? (values[knot - 1] + values[knot]) / 2
                : mean_over(formula, piece, {.relative = accuracy / 10, .most_pieces = 100}).value);
  };
  std::vector<double> integral(knots.size());
  for (int away = 1; away <= middle_knot; ++away) {
    integral[middle_knot + away] = integral[middle_knot + away - 1] + up_to(middle_knot + away);
    integral[middle_knot - away] = integral[middle_knot - away + 1] - up_to(middle_knot - away + 1);
  }
  return integral;
}

void PropertyCurves::invert_enthalpy() {
  if (laws_.heat_capacity.varies()) {
    const std::vector<double>& knots = all_knots();
    const std::vector<double> heats = integral_of(capacity_values);
    warmth_.resize(knots.size());
    std::ranges::transform(knots, warmth_.begin(), [&](double knot) {
      return interpolated(heats, knots, capacity_ * knot);
    });
  }
}

std::vector<Line<double>> PropertyCurves::potential_lines(int axis) const {
  if (values_[axis].size() == 1) {
    return {{values_[axis].front(), 0}};
  }
  return lines_through([integral = integral_of(axis)](Index knot) { return integral[knot]; });
}

std::vector<Line<double>> PropertyCurves::conductivity_lines(int axis) const {
  if (values_[axis].size() == 1) {
    return {{0, values_[axis].front()}};
  }
  const Range held = knots_in(followed_);
  return lines_through(
      [&](Index knot) { return values_[axis][std::clamp(knot, held.begin, held.end - 1)]; });
}

std::vector<Line<double>> PropertyCurves::temperature_lines() const {
  return warmth_.empty() ? std::vector<Line<double>>{{1, 0}}
                         : lines_through([this](Index knot) { return warmth_[knot]; });
}

double PropertyCurves::sensible_of(double temperature) const {
  return warmth_.empty() ? temperature - reference_
                         : interpolated(warmth_, all_knots(), temperature - reference_);
}

double PropertyCurves::liquid_fraction_of(double temperature) const {
  if (!laws_.melting || temperature <= laws_.melting->solidus) {
    return 0;
  }
  const double start = sensible_of(laws_.melting->solidus);
  return temperature >= laws_.melting->liquidus
             ? 1
             : (sensible_of(temperature) - start) / (sensible_of(laws_.melting->liquidus) - start);
}

double PropertyCurves::enthalpy_of(double temperature) const {
  return sensible_of(temperature) +
         (laws_.melting ? liquid_fraction_of(temperature) * laws_.melting->latent_heat / capacity_
                        : 0);
}

}  // namespace spillway::heat
