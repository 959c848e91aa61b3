#include "solvers/pde/storage.hpp"

#include <fmt/format.h>

#include "io/formula/expression_volume.hpp"
#include "io/formula/texture.hpp"
#include "solvers/sections/averaged_field.hpp"

namespace spillway::pde {
namespace {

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

/// The cells' centres could miss a thin source altogether. But means would cost a smooth one its
/// order, so that keeps its centres for longer.
std::optional<formula::CellMeans> means_if_thin(const formula::GridFormula& source,
                                                const DeckValue& key) {
  constexpr formula::CentreTolerance with_jumps{0.05, 0.05, HUGE_VAL};
  constexpr formula::CentreTolerance smooth{0.1, 0.35, HUGE_VAL};
  const bool jumps = source.bounds_in(source.all()).breaks != Triple<bool>{};
  try {
    if (!is_rough(source)) {
      formula::CellMeans means(source, formula::MeanQuality::conserving);
      return centres_suffice(means, jumps ? with_jumps : smooth) ? std::nullopt
                                                                 : std::optional(means);
    }
  } catch (const InputError& error) {
    key.warn(fmt::format("{:.80} is taken at the cells' centres: {}", source.formula().text(),
                         error.what()));
  }
  return std::nullopt;
}

}  // namespace

Load Load::joined(const Load& other) const {
  Load both = *this;
  both.arrays.insert(other.arrays.begin(), other.arrays.end());
  both.spread.insert(other.spread.begin(), other.spread.end());
  both.radius = std::max(radius, other.radius);
  return both;
}

Storage::Storage(System& system, Faces& faces) : system_(system), faces_(faces) {
  for (const TermId rate : system.rates()) {
    average_thin_sources(rate);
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

void Storage::average_thin_sources(TermId rate) {
  const auto is_sum = [&](TermId id) {
    const Term& term = terms_[id];
    return !term.is_static() &&
           (term.is(Operation::add) || term.is(Operation::subtract) ||
            (term.is(Operation::multiply) && terms_[term.operands[0]].is_uniform()));
  };
  std::vector<TermId> sources;
  for (const TermId id : terms_.parts_of({rate}, is_sum)) {
    const Factors parts = terms_.factors_of(id);
    if (parts.rest == Terms::one && parts.fixed != Terms::one && terms_[parts.fixed].is_plain()) {
      sources.push_back(parts.fixed);
    }
  }
  for (const TermId source : sources) {
    const DeckValue& key = terms_.key_of(source);
    const formula::GridFormula formula(Expression(terms_.text_of(source)), system_.grid());
    if (const auto means =
            constants.contains(source) ? std::nullopt : means_if_thin(formula, key)) {
      constants.emplace(source, formula_field(key, *means, means->volume()));
      key.note(
          fmt::format("{:.80} is averaged over each cell, since the centres would miss part of it",
                      formula.formula().text()));
    }
  }
}

void Storage::store_constants() {
  const auto is_constant = [&](TermId id) {
    return terms_[id].is_plain() && terms_[id].is_static() && !terms_[id].guarded;
  };
  const auto opens = [&](TermId id) { return !is_constant(id); };
  for (const TermId id : terms_.parts_of(system_.rates(), opens)) {
    if (is_constant(id) && !constants.contains(id) && cost_of(id) >= function_cost) {
      const formula::GridFormula formula(Expression(terms_.text_of(id)), system_.grid());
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
  const auto spanned = static_cast<double>(most_arrays);
  while (terms_[term].size > spanned && !terms_[term].is_plain() &&
         system_.variables.size() + system_.inputs.size() + constants.size() + scratch.size() >
             most_arrays &&
         count(term) > most_arrays) {
    scratch.insert(std::ranges::max(terms_[term].operands, {}, count));
  }
}

}  // namespace spillway::pde
