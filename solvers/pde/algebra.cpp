// The members of Terms that simplify arithmetic. Products are regrouped so that what is uniform or
// static is worked out once, in double, and so that a pulse in time or space stands by itself.
#include "io/formula/arithmetic.hpp"
#include "solvers/pde/terms.hpp"

namespace spillway::pde {

Factors Terms::factors_of(TermId id) const {
  const Term& term = terms_[id];
  if (term.is_uniform()) {
    return {id, one, one};
  }
  if (term.is(Operation::multiply) && terms_[term.operands[0]].is_uniform()) {
    if (Factors parts = factors_of(term.operands[1]); parts.uniform == one) {
      parts.uniform = term.operands[0];
      return parts;
    }
  }
  if (term.is_static()) {
    return {one, id, one};
  }
  const bool has_both = term.is(Operation::multiply) && terms_[term.operands[0]].is_static();
  return has_both ? Factors{one, term.operands[0], term.operands[1]} : Factors{one, one, id};
}

TermId Terms::joined(TermId a, TermId b) {
  const std::optional<TermId> simple = simplified(Operation::multiply, {a, b});
  return simple ? *simple : add(Operation::multiply, {a, b});
}

TermId Terms::regrouped_product(TermId a, TermId b) {
  const Factors first = factors_of(a);
  const Factors second = factors_of(b);
  // A large factor may be what keeps a product of fields within float32's range.
  const auto scales = [&](const Factors& parts) {
    const Term& factor = terms_[parts.uniform];
    return factor.kind == Kind::number && std::abs(std::log10(std::abs(factor.value))) > 3;
  };
  if (first.rest != one && second.rest != one && (scales(first) || scales(second))) {
    return joined(a, b);
  }
  return joined(joined(first.uniform, second.uniform),
                joined(joined(first.fixed, second.fixed), joined(first.rest, second.rest)));
}

TermId Terms::whole_power(TermId base, int exponent) {
  if (exponent <= 1) {
    return exponent < 0 ? apply(Operation::divide, {one, whole_power(base, -exponent)})
                        : (exponent == 1 ? base : one);
  }
  const TermId root = whole_power(base, exponent / 2);
  return product(product(root, root), exponent % 2 == 1 ? base : one);
}

TermId Terms::truth(TermId id) {
  return terms_[id].is_truth ? id : apply(Operation::unequal, {id, zero});
}

bool Terms::can_fail(const Term& term) const {
  using enum Operation;
  if (term.kind != Kind::arithmetic) {
    return !std::isfinite(term.value);
  }
  const Term& last = terms_[term.operands.back()];
  if (term.is(divide) || term.is(mod) || term.is(power)) {
    return last.kind != Kind::number || last.value == 0 ||
           (term.is(power) && !last.is(std::abs(std::round(last.value))));
  }
  if (term.is(exp) || term.is(sinh) || term.is(cosh)) {
    return last.has(of_variables | all_axes);
  }
  return std::ranges::count(std::array{ln, log2, log10, sqrt, asin, acos, acosh, atanh},
                            term.operation) > 0;
}

TermId Terms::branches(TermId condition, TermId a, TermId b) {
  for (const TermId part : parts_of({a, b}, [&](TermId id) { return !terms_[id].in_branch; })) {
    terms_[part].in_branch = true;
  }
  return add(Operation::choose, {condition, a, b});
}

/// A switch in time or place becomes a share, so that it can be thrown within a step or a cell.
TermId Terms::chosen(TermId condition, TermId a, TermId b) {
  const Term& test = terms_[condition];
  if (test.has(of_variables) ||
      (test.is_static() && terms_[a].is_static() && terms_[b].is_static())) {
    return branches(condition, a, b);
  }
  if (test.has(of_time) && (terms_[a].may_fail_in_time || terms_[b].may_fail_in_time)) {
    for (const TermId part : parts_of({condition})) {
      terms_[part].picks_branch = true;
    }
    return branches(condition, a, b);
  }
  const auto part = [&](TermId share, TermId id) {
    // A switch in time cannot spare a static branch, nor one in place a uniform one.
    const Term& branch = terms_[id];
    const bool is_bare =
        !branch.may_fail ||
        (branch.kind != Kind::number &&
         (test.is_uniform() ? branch.is_static() : test.is_static() && branch.is_uniform()));
    return product(share, is_bare ? id : branches(share, id, zero));
  };
  const TermId share = truth(condition);
  return sum(part(share, a), part(apply(Operation::subtract, {one, share}), b));
}

std::optional<TermId> Terms::simplified(Operation operation, const std::vector<TermId>& operands) {
  using enum Operation;
  const TermId a = operands.front();
  const TermId b = operands.back();
  const Term& first = terms_[a];
  if (operation == choose) {
    return first.kind == Kind::number ? std::optional(operands[a == zero ? 2 : 1]) : std::nullopt;
  }
  if (first.kind == Kind::number && terms_[b].kind == Kind::number) {
    return number(formula::result_of(operation, {first.value, terms_[b].value, 0.0}));
  }
  if ((operation == multiply && (a == zero || b == zero)) || (operation == subtract && a == b)) {
    return zero;
  }
  if ((operation == Operation::add && a == zero) || (operation == multiply && a == one)) {
    return b;
  }
  const bool keeps_first = ((operation == Operation::add || operation == subtract) && b == zero) ||
                           ((operation == multiply || operation == divide) && b == one);
  return keeps_first ? std::optional(a) : std::nullopt;
}

std::optional<TermId> Terms::regrouped(Operation operation, const std::vector<TermId>& operands) {
  constexpr int most_factors = 16;
  const TermId a = operands.front();
  const TermId b = operands.back();
  const Term& last = terms_[b];
  switch (operation) {
    case Operation::negate:
      return regrouped_product(number(-1), a);
    case Operation::multiply:
      return regrouped_product(a, b);
    case Operation::both:
      return regrouped_product(truth(a), truth(b));
    case Operation::divide:
      if (a != one && (last.is_uniform() || last.is_static())) {
        return regrouped_product(apply(Operation::divide, {one, b}), a);
      }
      if (const Factors parts = factors_of(a); parts.fixed != one) {
        return regrouped_product(parts.fixed,
                                 add(operation, {joined(parts.uniform, parts.rest), b}));
      }
      break;
    case Operation::power:
      if (last.is(0.5)) {
        return apply(Operation::sqrt, {a});
      }
      if (last.is(std::round(last.value)) && std::abs(last.value) <= most_factors) {
        return whole_power(a, static_cast<int>(last.value));
      }
      break;
    default:
      break;
  }
  return std::nullopt;
}

TermId Terms::apply(Operation operation, const std::vector<TermId>& operands) {
  if (const std::optional<TermId> simple = simplified(operation, operands)) {
    return *simple;
  }
  Term whole{};
  for (const TermId operand : operands) {
    whole.uses |= terms_[operand].uses;
  }
  // A formula in space alone, or in time alone, is worked out just as any other deck's is.
  const bool stays_as_typed = whole.is_plain() && (whole.is_uniform() || whole.is_static());
  if (operation == Operation::choose && !whole.is_uniform()) {
    return chosen(operands[0], operands[1], operands[2]);
  }
  const std::optional<TermId> better =
      stays_as_typed ? std::nullopt : regrouped(operation, operands);
  return better ? *better : add(operation, operands);
}

}  // namespace spillway::pde
