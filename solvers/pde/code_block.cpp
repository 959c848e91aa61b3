#include "solvers/pde/code_block.hpp"

#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/formula/spelling.hpp"

namespace spillway::pde {
namespace {

const char* type_name(bool wide) {
  return wide ? "double" : "Real";
}

std::string operation_code(Operation operation, const std::vector<std::string>& operands,
                           bool wide) {
  if (operation == Operation::negate) {
    return fmt::format("-{}", operands[0]);
  }
  if (operation == Operation::choose) {
    return fmt::format("{} != 0 ? {} : {}", operands[0], operands[1], operands[2]);
  }
  const auto* infix =
      std::ranges::find(formula::operators, operation, &formula::Operator::operation);
  if (infix == formula::operators.end() || operation == Operation::power) {
    return fmt::format(
        "portable::{}({})",
        std::ranges::find(formula::functions, operation, &formula::Function::operation)->name,
        fmt::join(operands, ", "));
  }
  if (infix->precedence >= formula::sum) {
    return fmt::format("{} {} {}", operands[0], infix->symbol, operands[1]);
  }
  // Branches would keep the loop from being vectorised.
  const std::string test =
      infix->precedence == formula::comparison
          ? fmt::format("{} {} {}", operands[0], infix->symbol, operands[1])
          : fmt::format("({} != 0) {} ({} != 0)", operands[0], infix->symbol[0], operands[1]);
  return fmt::format("({0}) ? {1}(1) : {1}(0)", test, type_name(wide));
}

}  // namespace

std::string CodeBlock::named(const std::string& expression, bool wide) {
  std::string name = fmt::format("v{}", names_++);
  statements_ += fmt::format("    const {} {} = {};\n", type_name(wide), name, expression);
  return name;
}

std::optional<std::string> CodeBlock::stand_in(TermId term, const Offset& offset) {
  return model_.storage.has_array(term) ? std::optional(read({Slot::Role::term, term}, offset))
                                        : std::nullopt;
}

std::string CodeBlock::value_of(TermId term, const Offset& offset, bool wide) {
  if (terms_[term].is_uniform()) {
    return uniform_value(term, wide);
  }
  const std::tuple key(term, offset[0], offset[1], offset[2], wide);
  if (!known_.contains(key)) {
    const std::optional<std::string> other = stand_in(term, offset);
    known_[key] = other ? named(*other, wide) : worked_out(term, offset, wide);
  }
  return known_[key];
}

std::string CodeBlock::worked_out(TermId id, const Offset& offset, bool wide) {
  const Term& term = terms_[id];
  if (term.is_profile()) {
    return named(profile_value(id, offset, wide), wide);
  }
  arguments_.operations += own_cost(term);
  if (term.is_difference()) {
    return named(difference(term, offset));
  }
  // Positions and times need all of a double's digits, unless they are only multiplied.
  const bool widens = !wide && term.is_plain() && !term.is(Operation::multiply);
  return widens ? named("Real(" + worked_out(id, offset, true) + ")")
                : named(arithmetic(term, offset, wide), wide);
}

std::string CodeBlock::uniform_value(TermId id, bool wide) {
  constexpr std::size_t most_passed = 256;  // A kernel's arguments have little room.
  const Term& term = terms_[id];
  if (!std::isfinite(term.value) && !term.in_branch) {
    terms_.key_of(id).refuse(fmt::format(
        "a part of it comes to {}; look for a division by 0, or a root or logarithm of a negative "
        "number",
        std::isnan(term.value) ? "NaN" : "infinity"));
  }
  std::vector<TermId>& passed = wide ? arguments_.wide_numbers : arguments_.numbers;
  if (term.kind == Kind::number && std::isfinite(term.value) &&
      (id == Terms::zero || id == Terms::one || passed.size() >= most_passed)) {
    return fmt::format("{}({:a})", type_name(wide), term.value);
  }
  if (passed.size() >= 4 * most_passed) {
    terms_.key_of(id).refuse(
        fmt::format("it has more than {} terms in t alone; use fewer", 3 * most_passed));
  }
  return fmt::format("{}[{}]", wide ? "wide_numbers" : "numbers",
                     Arguments::place_among(passed, id));
}

std::string CodeBlock::profile_value(TermId id, const Offset& offset, bool wide) {
  constexpr std::size_t most_profiles = 1000;
  const int user_axis = std::countr_zero(terms_[id].uses);
  const int axis = model_.layout.storage_axis(user_axis);
  const bool has_ghosts = axis == 2 && model_.system.periodic[user_axis];
  if (arguments_.profiles.size() > most_profiles) {
    terms_.key_of(id).refuse(fmt::format(
        "it has more than {} terms in x, y or z alone; put some in a file", most_profiles));
  }
  return fmt::format(
      "static_cast<const {}*>(tables[{}])[{} + {}]", type_name(wide),
      1 + Arguments::place_among(arguments_.profiles, {id, wide}),
      has_ghosts ? "wrap(" + index_along(axis) + ", sweep.grid.extent[2])" : index_along(axis),
      offset[axis] + Arguments::margin);
}

/// A sum takes in a product that has a uniform factor.
std::optional<std::string> CodeBlock::fused(const Term& term, const Offset& offset, bool wide) {
  for (const int side : {1, 0}) {
    const Term& part = terms_[term.operands[side]];
    if (part.is(Operation::multiply) && terms_[part.operands[0]].is_uniform() &&
        part.has(of_variables) && !stand_in(term.operands[side], offset)) {
      const auto signed_value = [&](TermId id, int own_side) {
        const bool is_negated = term.is(Operation::subtract) && own_side == 1;
        return fmt::format("{}{}", is_negated ? "-" : "", value_of(id, offset, wide));
      };
      const std::string factor = signed_value(part.operands[0], side);
      const std::string other = value_of(part.operands[1], offset, wide);
      return fmt::format("multiply_add({}, {}, {})", factor, other,
                         signed_value(term.operands[1 - side], 1 - side));
    }
  }
  return std::nullopt;
}

std::string CodeBlock::arithmetic(const Term& term, const Offset& offset, bool wide) {
  if (term.is(Operation::add) || term.is(Operation::subtract)) {
    if (const std::optional<std::string> code = fused(term, offset, wide)) {
      return *code;
    }
  }
  std::vector<std::string> operands;
  operands.reserve(term.operands.size());
  for (const TermId operand : term.operands) {
    operands.push_back(value_of(operand, offset, wide));
  }
  return operation_code(term.operation, operands, wide);
}

std::string CodeBlock::difference(const Term& term, const Offset& offset) {
  constexpr std::array names{"first", "second", "flux", "upwind", "limited"};
  const bool is_even = term.kind == Kind::second || term.kind == Kind::flux;
  arguments_.lopsided_axes |= is_even ? 0 : 1U << term.index;
  std::vector<std::string> operands;
  for (int i = 0; i < std::ssize(term.operands); ++i) {
    if (i >= term.spread_operands()) {
      operands.push_back(value_of(term.operands[i], offset));
    } else {
      operands.push_back(term.operands[i] == Terms::one ? "pde::Ones{}" : line_of(term, i, offset));
    }
  }
  return fmt::format("pde::{}({})",
                     names.at(static_cast<int>(term.kind) - static_cast<int>(Kind::first)),
                     fmt::join(operands, ", "));
}

std::string SweepBlock::read(Slot slot, const Offset& offset) {
  const int input = arguments_.input(slot);
  for (Reach* reach : {&arguments_.sweep_reaches[input], &arguments_.reaches[input]}) {
    for (int axis = 0; axis < 3; ++axis) {
      reach->down[axis] = reach->up[axis] = std::max(reach->up[axis], std::abs(offset[axis]));
    }
    reach->corners = reach->corners || std::ranges::count(offset.items, 0) < 2;
  }
  return fmt::format("cell({}, {})", input, fmt::join(offset.items, ", "));
}

std::string SweepBlock::index_along(int axis) const {
  return fmt::format("cell.{}", axis_names[axis]);
}

std::string SweepBlock::line_of(const Term& difference, int operand, const Offset& offset) {
  const int radius = model_.system.scheme.radius_of(difference.kind);
  std::vector<std::string> values;
  for (int away = -radius; away <= radius; ++away) {
    Offset other = offset;
    other[model_.layout.storage_axis(difference.index)] += away;
    values.push_back(value_of(difference.operands[operand], other));
  }
  return fmt::format("Array<Real, {}>{{{}}}", values.size(), fmt::join(values, ", "));
}

}  // namespace spillway::pde
