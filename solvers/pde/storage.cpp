#include "solvers/pde/storage.hpp"

#include <fmt/format.h>

#include "io/formula/expression_volume.hpp"
#include "solvers/pde/thin_terms.hpp"

namespace spillway::pde {

constexpr double function_cost = 20;

double own_cost(const Term& term) {
  if (term.kind != Kind::arithmetic || term.is_uniform() || term.is_profile()) {
    return 0;
  }
  const bool is_function =
      (term.operation > Operation::negate && term.operation < Operation::sqrt) ||
      term.is(Operation::power) || term.is(Operation::atan2) || term.is(Operation::erf) ||
      term.is(Operation::erfc);
  return is_function ? function_cost
                     : (term.is(Operation::divide) || term.is(Operation::sqrt) ? 5 : 1);
}

Load Load::joined(const Load& other) const {
  Load both = *this;
  both.arrays.insert(other.arrays.begin(), other.arrays.end());
  both.spread.insert(other.spread.begin(), other.spread.end());
  both.radius = std::max(radius, other.radius);
  return both;
}

Storage::Storage(System& system, Faces& faces, const Clock& clock)
    : system_(system), faces_(faces) {
  for (const auto& [term, means] : thin_terms_of(system, clock)) {
    constants.emplace(term, formula_field(terms_.key_of(term), means, means.volume()));
  }
  store_constants();
  for (const TermId id : terms_.parts_of(system.rates())) {
    const Term& term = terms_[id];
    for (int i = 0; i < term.spread_operands(); ++i) {
      store_operand(term, term.operands[i]);
    }
    lighten(id);
    if (scratch.size() > most_scratch) {
      terms_.key_of(id).refuse(fmt::format(
          "the equations need more than {} arrays for terms inside derivatives; nest fewer",
          most_scratch));
    }
  }
}

bool Storage::has_array(TermId term) const {
  return terms_[term].kind == Kind::variable || terms_[term].kind == Kind::input ||
         constants.contains(term) || scratch.contains(term);
}

std::vector<TermId> Storage::parts_of(TermId term) const {
  return terms_.parts_of({term}, [&](TermId id) {
    return (id == term || !has_array(id)) && !terms_[id].is_profile();
  });
}

double Storage::cost_of(TermId term) const {
  double cost = 0;
  for (const TermId id : parts_of(term)) {
    cost += has_array(id) ? 0 : own_cost(terms_[id]);
  }
  return cost;
}

Load Storage::load_of(TermId term) const {
  const auto opens = [&](TermId id) { return !has_array(id); };
  Load load;
  std::vector<TermId> spread;
  for (const TermId id : parts_of(term)) {
    const Term& part = terms_[id];
    if (has_array(id) && (id != term || !scratch.contains(id))) {
      load.arrays.insert(id);
    } else if (part.is_difference()) {
      spread.insert(spread.end(), part.operands.begin(),
                    part.operands.begin() + part.spread_operands());
      load.radius = std::max(load.radius, system_.scheme.radius_of(part.kind));
    }
  }
  std::ranges::remove_copy_if(terms_.parts_of(spread, opens),
                              std::inserter(load.spread, load.spread.end()), opens);
  return load;
}

void Storage::store_constants() {
  const auto is_constant = [&](TermId id) {
    return terms_[id].is_plain() && terms_[id].is_static() && !terms_[id].in_branch;
  };
  const auto opens = [&](TermId id) { return !is_constant(id); };
  for (const TermId id : terms_.parts_of(system_.rates(), opens)) {
    if (is_constant(id) && !constants.contains(id) && cost_of(id) >= function_cost) {
      const formula::GridFormula formula = system_.formula_of(id);
      constants.emplace(id, formula_field(terms_.key_of(id), formula,
                                          std::make_unique<ExpressionVolume>(formula)));
    }
  }
}

void Storage::store_operand(const Term& difference, TermId operand) {
  constexpr double cost_of_an_array = 100;
  const Discretisation& scheme = system_.scheme;
  const Term& term = terms_[operand];
  const bool takes_corners = scheme.order == 2 && !faces_.has_closed() &&
                             difference.kind == Kind::first && term.kind == Kind::first &&
                             term.index != difference.index && has_array(term.operands[0]);
  if (has_array(operand) || takes_corners) {
    return;
  }
  const auto opens = [&](TermId id) { return !has_array(id) && !terms_[id].is_difference(); };
  std::vector<TermId> inner = terms_.parts_of({operand}, opens);
  std::erase_if(inner, [&](TermId id) { return has_array(id) || opens(id); });
  if (inner.empty() &&
      cost_of(operand) * scheme.order * scheme.grid.dimensions() <= cost_of_an_array) {
    return;
  }
  // Stored whole, it would lose what the fields' faces say of its parts.
  const auto is_open_at = [&](int face) {
    return faces_.is_closed(face) && term.has(of_variables) &&
           faces_.condition(operand, face).given == Condition::Given::nothing;
  };
  if (is_open_at(2 * difference.index) || is_open_at(2 * difference.index + 1)) {
    scratch.insert(inner.begin(), inner.end());
  } else {
    scratch.insert(operand);
  }
}

/// A kernel's arguments, and a GPU's registers, hold only so many arrays.
void Storage::lighten(TermId term) {
  constexpr std::size_t most_arrays = 24;
  const auto count = [&](TermId id) { return has_array(id) ? 1 : load_of(id).arrays.size(); };
  const std::size_t all =
      system_.variables.size() + system_.inputs.size() + constants.size() + scratch.size();
  while (all > most_arrays && count(term) > most_arrays) {
    scratch.insert(std::ranges::max(terms_[term].operands, {}, count));
  }
}

}  // namespace spillway::pde
