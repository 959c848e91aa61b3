#include "solvers/pde/terms.hpp"

#include <set>
#include <utility>

#include <fmt/format.h>

#include "io/formula/printer.hpp"

namespace spillway::pde {

Terms::Terms(const DeckValue& section, unsigned spanned) : spanned_(spanned), keys_{section} {
  number(0);
  number(1);
}

TermId Terms::on_behalf_of(const DeckValue& key, const std::function<TermId()>& work) {
  keys_.push_back(key);
  const int outer = std::exchange(origin_, static_cast<int>(keys_.size()) - 1);
  const TermId result = key.blame(work);
  origin_ = outer;
  return result;
}

TermId Terms::add(Term term) {
  const auto [entry, is_new] =
      known_.try_emplace({term.kind, term.operation, term.index,
                          std::bit_cast<std::uint64_t>(term.value), term.operands},
                         static_cast<TermId>(terms_.size()));
  if (!is_new) {
    return entry->second;
  }
  term.origin = origin_;
  term.is_truth = term.is(Operation::multiply)
                      ? terms_[term.operands[0]].is_truth && terms_[term.operands[1]].is_truth
                      : term.operation >= Operation::less && term.operation <= Operation::either;
  const bool fails_itself = term.may_fail = can_fail(term);
  for (const TermId operand : term.operands) {
    const Term& part = terms_[operand];
    term.uses |= part.uses;
    term.depth = std::max(term.depth, part.depth + 1);
    term.nesting = std::max(term.nesting, part.nesting + (term.is_difference() ? 1 : 0));
    term.size += part.size;
    term.may_fail |= part.may_fail;
    term.may_fail_in_time |= part.may_fail_in_time || (fails_itself && part.has(of_time));
    term.origin = std::max(term.origin, origin_ == 0 ? part.origin : 0);
  }
  if (term.depth > most_depth) {
    throw InputError(fmt::format(
        "it has a chain of more than {} operations, with the terms that it names; shorten it",
        most_depth));
  }
  if (term.nesting > most_nesting) {
    throw InputError(fmt::format(
        "its derivatives nest more than {} deep; use dxx and laplace, or fewer", most_nesting));
  }
  // Simplifying leaves some terms unused, and faces add more.
  if ((term.is_plain() && term.size > most_operations) || terms_.size() > 5UL * most_operations) {
    throw InputError(fmt::format(
        "it comes to more than {} operations, with the terms that it names; simplify it",
        most_operations));
  }
  terms_.push_back(std::move(term));
  return entry->second;
}

TermId Terms::add(Operation operation, const std::vector<TermId>& operands) {
  return add({.kind = Kind::arithmetic, .operation = operation, .operands = operands});
}

TermId Terms::number(double value) {
  return add({.kind = Kind::number, .value = value == 0 ? 0 : value});
}

TermId Terms::leaf(Kind kind, int index) {
  unsigned uses = spanned_ | (kind == Kind::input ? of_inputs : of_variables);
  if (kind == Kind::time || kind == Kind::position) {
    uses = kind == Kind::time ? unsigned{of_time} : 1U << index;
  }
  return add({.kind = kind, .index = index, .uses = uses});
}

TermId Terms::difference(Kind kind, int axis, std::vector<TermId> operands) {
  const bool is_carried = kind == Kind::upwind || kind == Kind::limited;
  if (!terms_[operands[0]].varies_along(axis) || (is_carried && operands[1] == zero)) {
    return zero;
  }
  const Factors parts = factors_of(operands[0]);
  operands[0] = joined(parts.fixed, parts.rest);
  return product(parts.uniform,
                 add({.kind = kind, .index = axis, .operands = operands, .uses = of_neighbours}));
}

TermId Terms::remade(TermId like, const std::vector<TermId>& operands) {
  const Term& term = terms_[like];
  if (operands == term.operands) {
    return like;
  }
  return term.is_difference() ? difference(term.kind, term.index, operands)
                              : apply(term.operation, operands);
}

TermId Terms::replaced(TermId term, TermId part, TermId with) {
  std::map<TermId, TermId> made;
  for (const TermId id : parts_of({term})) {
    std::vector<TermId> operands = terms_[id].operands;
    std::ranges::transform(operands, operands.begin(), [&](TermId old) { return made.at(old); });
    made[id] = id == part ? with : remade(id, operands);
  }
  return made.at(term);
}

std::vector<TermId> Terms::parts_of(const std::vector<TermId>& terms,
                                    const std::function<bool(TermId)>& opens) const {
  std::set<TermId> found(terms.begin(), terms.end());
  // Operands come earlier, so going backwards meets those that are added on the way.
  for (auto next = found.end(); next != found.begin();) {
    if (const TermId id = *--next; !opens || opens(id)) {
      found.insert(terms_[id].operands.begin(), terms_[id].operands.end());
    }
  }
  return {found.begin(), found.end()};
}

std::string Terms::text_of(TermId term) const {
  formula::Instructions instructions;
  const std::function<void(TermId)> append = [&](TermId id) {
    const Term& part = terms_[id];
    std::ranges::for_each(part.operands, std::cref(append));
    const bool is_name = part.kind == Kind::time || part.kind == Kind::position;
    instructions.push_back({.operation = is_name ? Operation::variable : part.operation,
                            .variable = part.kind == Kind::time ? 3 : part.index,
                            .offset = part.value});
  };
  append(term);
  return formula::text_of(instructions, {{"x", "y", "z", "t"}});
}

}  // namespace spillway::pde
