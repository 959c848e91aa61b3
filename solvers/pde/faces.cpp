#include "solvers/pde/faces.hpp"

#include <cmath>

#include "solvers/pde/closures.hpp"

namespace spillway::pde {
namespace {

using Given = Condition::Given;

template <class Map, class Find>
auto remembered(Map& known, const typename Map::key_type& key, const Find& find) {
  const auto entry = known.find(key);
  return entry != known.end() ? entry->second : known.emplace(key, find()).first->second;
}

bool is_among(Operation operation, std::initializer_list<Operation> some) {
  return std::ranges::count(some, operation) > 0;
}

bool bends_across(const Term& term, int face) {
  return (term.kind == Kind::second || term.kind == Kind::flux) && term.index == face / 2;
}

}  // namespace

Faces::Faces(System& system) : system_(system) {
  for (int face = 0; face < face_count; ++face) {
    closed_[face] =
        system.grid().spans(face / 2) && !system.periodic[face / 2] && !has_mirror(face);
    closure_orders[face / 2] = highest_closure_order(face / 2, system.scheme);
  }
}

/// A mirror is exact for equations that it leaves unchanged, and of second order for most others.
bool Faces::has_mirror(int face) {
  bool is_symmetric = true;
  for (const Variable& variable : system_.variables) {
    if (variable.faces[face].datum != Terms::zero) {
      return false;
    }
    const Parity of_rate = parity(variable.rate, face);
    is_symmetric &= of_rate == Parity::either || of_rate == parity(variable.term, face);
  }
  const auto suits = [&](TermId id) {
    const Term& term = terms_[id];
    return !term.is_difference() || term.index != face / 2 || keeps_second_order(term, face);
  };
  return is_symmetric || (system_.scheme.order == 2 &&
                          std::ranges::all_of(terms_.parts_of(system_.rates()), suits));
}

bool Faces::keeps_second_order(const Term& difference, int face) {
  const auto is_even = [&](TermId id, bool lenient) {
    return parity(id, face, lenient) == Parity::even &&
           !(terms_[id].has(of_variables) && value_at(id, face));
  };
  const TermId operand = difference.operands[0];
  if (difference.kind >= Kind::upwind && value_at(difference.operands[1], face) != Terms::zero) {
    return false;  // A flow crosses the face, and a mirror would not tell in from out.
  }
  return (parity(operand, face) == Parity::odd || is_even(operand, false)) &&
         (difference.kind != Kind::flux || is_even(difference.operands[2], true));
}

bool Faces::is_level_near(TermId id, int face) const {
  constexpr Index cells = 12;
  const Term& term = terms_[id];
  const int axis = face / 2;
  if (!term.varies_along(axis) || !term.is_plain()) {
    return !term.varies_along(axis);
  }
  if (!term.is_static()) {
    return !term.operands.empty() && std::ranges::all_of(term.operands, [&](TermId part) {
      return is_level_near(part, face);
    });
  }
  const formula::GridFormula formula = system_.formula_of(id);
  formula::CellBox strip = formula.all();
  const Index count = strip[axis].end;
  strip[axis] = strip[axis].clipped(face % 2 == 0 ? Range{0, cells} : Range{count - cells, count});
  const formula::Bounds bounds = formula.bounds_in(strip);
  return bounds.slope[axis] == 0 && !bounds.breaks[axis];
}

Faces::Parity Faces::parity(TermId id, int face, bool lenient) {
  const Term& term = terms_[id];
  if (id == Terms::zero) {
    return Parity::either;
  }
  if (!term.has(of_variables)) {
    return lenient ? Parity::even : remembered(parities_, {id, face, false}, [&] {
      return is_level_near(id, face) ? Parity::even : Parity::neither;
    });
  }
  if (term.kind == Kind::variable) {
    return system_.variables[term.index].faces[face].given == Given::value ? Parity::odd
                                                                           : Parity::even;
  }
  return remembered(parities_, {id, face, lenient}, [&] {
    return term.is_difference() ? difference_parity(term, face, lenient)
                                : arithmetic_parity(term, face, lenient);
  });
}

Faces::Parity Faces::arithmetic_parity(const Term& term, int face, bool lenient) {
  using enum Operation;
  std::array<int, 4> counts{};
  const auto count = [&](Parity which) -> int& { return counts[static_cast<int>(which)]; };
  for (const TermId operand : term.operands) {
    ++count(parity(operand, face, lenient));
  }
  if (count(Parity::neither) > 0 || count(Parity::odd) == 0) {
    return count(Parity::neither) > 0 ? Parity::neither : Parity::even;
  }
  if (is_among(term.operation, {multiply, divide})) {
    return count(Parity::odd) == 1 ? Parity::odd : Parity::even;
  }
  if (is_among(term.operation, {cos, cosh, abs})) {
    return Parity::even;
  }
  const bool keeps_sign =
      term.operation == choose
          ? count(Parity::even) == 1 && parity(term.operands[0], face, lenient) == Parity::even
          : count(Parity::even) == 0 &&
                is_among(term.operation, {add, subtract, sin, tan, asin, atan, sinh, tanh, asinh,
                                          atanh, erf, sign});
  return keeps_sign ? Parity::odd : Parity::neither;
}

Faces::Parity Faces::difference_parity(const Term& term, int face, bool lenient) {
  const bool is_across = term.index == face / 2;
  const Parity own = parity(term.operands[0], face, lenient);
  if (term.kind == Kind::first && is_across && own != Parity::neither) {
    return own == Parity::odd ? Parity::even : Parity::odd;
  }
  // No flux passes an even mirror, whatever the medium, and that matters more than the order.
  const bool any_medium =
      term.kind == Kind::flux && (own == Parity::even || system_.scheme.order == 2);
  for (std::size_t i = 1; i < term.operands.size(); ++i) {
    const bool is_velocity_across = term.kind != Kind::flux && i == 1 && is_across;
    if (parity(term.operands[i], face, lenient || any_medium) !=
        (is_velocity_across ? Parity::odd : Parity::even)) {
      return Parity::neither;
    }
  }
  return own;
}

Condition Faces::condition(TermId term, int face) {
  if (const std::optional<TermId> value = value_at(term, face)) {
    return {Given::value, *value};
  }
  if (const std::optional<TermId> gradient = gradient_at(term, face)) {
    return {Given::gradient, *gradient};
  }
  // An equation of fourth order needs a second condition. Where the first is a gradient, nothing
  // flows through the face.
  const bool is_potential = std::ranges::any_of(terms_.parts_of({term}), [&](TermId id) {
    return bends_across(terms_[id], face) && terms_[id].has(of_variables) && !value_at(id, face);
  });
  return {is_potential ? Given::gradient : Given::nothing};
}

std::optional<TermId> Faces::value_at(TermId term, int face) {
  return !terms_[term].varies_along(face / 2)
             ? term
             : remembered(values_, {term, face}, [&] { return find_value(term, face); });
}

std::optional<TermId> Faces::find_value(TermId id, int face) {
  const Term& term = terms_[id];
  const Grid& grid = system_.grid();
  if (term.kind == Kind::position) {
    return terms_.number(place_of_face(grid, face));
  }
  if (term.kind == Kind::variable) {
    const Condition& own = system_.variables[term.index].faces[face];
    return own.given == Given::value ? std::optional(own.datum) : std::nullopt;
  }
  if (term.is_difference() && term.index == face / 2) {
    return value_across(term, face);
  }
  std::vector<TermId> operands;
  for (const TermId operand : term.operands) {
    const std::optional<TermId> value = value_at(operand, face);
    if (value == Terms::zero && term.is(Operation::multiply)) {
      return value;
    }
    if (value && !(term.is_difference() && terms_[*value].has(of_inputs))) {
      operands.push_back(*value);
    }
  }
  if (term.kind == Kind::input || operands.size() < term.operands.size() ||
      (term.is(Operation::divide) && operands[1] == Terms::zero)) {
    return std::nullopt;
  }
  const TermId value = terms_.remade(id, operands);
  return std::isfinite(terms_[value].value) ? std::optional(value) : std::nullopt;
}

std::optional<TermId> Faces::value_across(const Term& difference, int face) {
  if (!difference.has(of_variables)) {
    return std::nullopt;
  }
  const Condition inner = condition(difference.operands[0], face);
  if (difference.kind == Kind::first && inner.given == Given::gradient) {
    const double outwards = system_.grid().spacing[face / 2] * (face % 2 == 0 ? -1 : 1);
    return terms_.product(terms_.number(outwards), inner.datum);
  }
  // This is the second condition where the first is a value, as for a plate that rests on an edge.
  return bends_across(difference, face) && inner.given == Given::value ? std::optional(Terms::zero)
                                                                       : std::nullopt;
}

std::optional<TermId> Faces::gradient_at(TermId term, int face) {
  return !terms_[term].varies_along(face / 2)
             ? Terms::zero
             : remembered(gradients_, {term, face}, [&] { return find_gradient(term, face); });
}

std::optional<TermId> Faces::find_gradient(TermId id, int face) {
  const Term& term = terms_[id];
  if (term.kind == Kind::variable) {
    const Condition& own = system_.variables[term.index].faces[face];
    return own.given == Given::gradient ? std::optional(own.datum) : std::nullopt;
  }
  if (!term.has(of_variables) || (term.is_difference() && term.index == face / 2)) {
    return std::nullopt;
  }
  std::vector<TermId> gradients;
  for (const TermId operand : term.operands) {
    const std::optional<TermId> gradient = gradient_at(operand, face);
    if (!gradient || (term.is_difference() && terms_[*gradient].has(of_inputs))) {
      return std::nullopt;
    }
    gradients.push_back(*gradient);
  }
  if (std::ranges::max(gradients) == Terms::zero) {
    return Terms::zero;
  }
  if (term.is(Operation::multiply) && !terms_[term.operands[0]].varies_along(face / 2)) {
    return terms_.product(term.operands[0], gradients[1]);
  }
  const bool is_linear = term.is(Operation::add) || term.is(Operation::subtract) ||
                         term.kind == Kind::first || term.kind == Kind::second;
  return is_linear ? std::optional(terms_.remade(id, gradients)) : std::nullopt;
}

}  // namespace spillway::pde
