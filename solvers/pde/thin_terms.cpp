#include "solvers/pde/thin_terms.hpp"

#include <fmt/format.h>

#include "io/formula/centre_check.hpp"
#include "io/formula/texture.hpp"

namespace spillway::pde {
namespace {

/// Means would cost a smooth source its order, and users compare a reaction with point values. So
/// those keep their centres for longer than a source with jumps does.
std::optional<formula::CellMeans> means_if_thin(const System& system, TermId term, bool is_source) {
  const formula::GridFormula formula = system.formula_of(term);
  const bool jumps = formula.bounds_in(formula.all()).breaks != Triple<bool>{};
  const formula::CentreTolerance for_source{jumps ? 0.05 : 0.1, jumps ? 0.05 : 0.35, HUGE_VAL};
  try {
    if (!is_rough(formula)) {
      formula::CellMeans means(formula, formula::MeanQuality::conserving);
      return centres_suffice(means,
                             is_source ? for_source : formula::CentreTolerance{0.5, 0.5, HUGE_VAL})
                 ? std::nullopt
                 : std::optional(means);
    }
  } catch (const InputError& error) {
    if (is_source) {
      system.terms.key_of(term).warn(fmt::format("{:.80} is taken at the cells' centres: {}",
                                                 formula.formula().text(), error.what()));
    }
  }
  return std::nullopt;
}

/// The plain terms in which a rate is linear, and which no difference multiplies. Each is mapped to
/// whether it is a source, which nothing but a uniform term multiplies at once.
std::map<TermId, bool> linear_parts(const System& system) {
  const Terms& terms = system.terms;
  const auto is_end = [&](TermId id) {
    return terms[id].is_plain() && (terms[id].is_static() || terms[id].is_uniform());
  };
  std::map<TermId, bool> found;
  for (const TermId rate : system.rates()) {
    found[rate] = true;
  }
  // Operands come earlier, so going backwards meets those that are added on the way.
  for (auto next = found.end(); next != found.begin();) {
    const auto [id, is_source] = *--next;
    const Term& term = terms[id];
    const bool is_sum = term.is(Operation::add) || term.is(Operation::subtract);
    const bool is_product = term.is(Operation::multiply);
    if (is_end(id) || !(is_sum || is_product || term.is(Operation::divide))) {
      continue;
    }
    for (std::size_t i = 0; i < (is_sum || is_product ? 2U : 1U); ++i) {
      const Term& other = terms[term.operands[1 - i]];
      if (is_sum || !other.has(of_neighbours) || !terms[term.operands[i]].is_plain()) {
        found[term.operands[i]] |= is_sum || (is_source && other.is_uniform());
      }
    }
  }
  std::erase_if(found, [&](const auto& entry) {
    const Term& term = terms[entry.first];
    return !term.is_plain() || term.is_uniform() || term.in_branch ||
           (!is_end(entry.first) && term.operation >= Operation::add &&
            term.operation <= Operation::multiply);
  });
  return found;
}

}  // namespace

std::map<TermId, formula::CellMeans> thin_terms_of(System& system, const Clock& clock) {
  Terms& terms = system.terms;
  std::map<TermId, formula::CellMeans> thin;
  for (const auto& part : linear_parts(system)) {
    const TermId term = part.first;
    const auto is_thin_at = [&](double fraction) {
      const TermId then =
          terms.replaced(term, terms.leaf(Kind::time), terms.number(fraction * clock.end));
      return !terms[then].is_uniform() && means_if_thin(system, then, false).has_value();
    };
    if (!terms[term].is_static()) {
      if (std::ranges::any_of(std::array{0.137, 0.618}, is_thin_at)) {
        terms.key_of(term).warn(fmt::format(
            "{:.80} is too thin for the cells' centres; refine the grid, or write it as a function "
            "of place times one of time",
            terms.text_of(term)));
      }
    } else if (const auto means = means_if_thin(system, term, part.second)) {
      thin.emplace(term, *means);
      terms.key_of(term).note(
          fmt::format("{:.80} is averaged over each cell, since the centres would miss part of it",
                      terms.text_of(term)));
    }
  }
  return thin;
}

}  // namespace spillway::pde
