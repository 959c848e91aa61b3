#include "solvers/pde/linearisation.hpp"

#include "io/formula/arithmetic.hpp"
#include "solvers/pde/closures.hpp"
#include "solvers/pde/operators.hpp"

namespace spillway::pde {
namespace {

/// The derivative of an operation by one of its operands. A jump counts as flat.
double slope_of(Operation operation, const Triple<double>& operands, std::size_t which) {
  using enum Operation;
  const auto [a, b, unused] = operands;
  if (operation == choose) {
    return formula::truth(which == (a != 0 ? 1 : 2));
  }
  if (operation >= less || (operation >= sign && operation <= ceil)) {
    return 0;
  }
  if (operation == add || operation == subtract || operation == mod) {
    return which == 0 || operation == add ? 1 : -formula::truth(operation == subtract);
  }
  if (operation == multiply || operation == atan2) {
    return operation == multiply ? operands[1 - which] : (which == 0 ? b : -a) / (a * a + b * b);
  }
  const double step = 1e-6 * (operands[which] != 0 ? std::abs(operands[which]) : 1);
  std::array sides{operands, operands};
  sides[0][which] -= step;
  sides[1][which] += step;
  return (formula::result_of(operation, sides[1]) - formula::result_of(operation, sides[0])) /
         (2 * step);
}

/// What a difference makes of a wave, over the wave. The real and imaginary parts go one by one.
template <int Radius, class Difference>
Complex response(double angle, const Difference& difference) {
  std::array<Array<double, 2 * Radius + 1>, 2> parts{};
  for (int j = -Radius; j <= Radius; ++j) {
    parts[0][Radius + j] = std::cos(j * angle);
    parts[1][Radius + j] = std::sin(j * angle);
  }
  return {difference(parts[0]), difference(parts[1])};
}

template <int Radius>
Complex response_of(Kind kind, double factor, double angle) {
  if (kind == Kind::upwind) {
    return response<Radius + 1>(angle, [&](const auto& u) { return upwind(u, factor); });
  }
  if (kind == Kind::limited) {  // The limiter leaves the shortest waves only the nearest cell.
    return response<1>(angle, [&](const auto& u) { return upwind(u, factor); });
  }
  return factor * response<Radius>(angle, [&](const auto& u) {
           return kind == Kind::first ? first(u) : second(u);
         });
}

double stiffening_of(const System& system, const Faces& faces, const Term& difference) {
  const Terms& terms = system.terms;
  const auto is_alike = [&](TermId id) {
    return terms[id].kind == Kind::first && terms[id].index == difference.index;
  };
  const bool counts = difference.kind == Kind::first
                          ? std::ranges::any_of(terms.parts_of(difference.operands), is_alike)
                          : difference.kind <= Kind::flux;
  return counts && faces.has_closed(difference.index)
             ? closure_stiffening(difference.kind, system.scheme.order)
             : 1;
}

double factor_of(const Term& term, std::size_t operand, Sampler& sampler, const CellIndex& cell) {
  if (term.kind == Kind::arithmetic) {
    Triple<double> operands{};
    std::ranges::transform(term.operands, operands.begin(),
                           [&](TermId id) { return sampler.value(id, cell); });
    return slope_of(term.operation, operands, operand);
  }
  if (operand > 0) {
    return 0;  // A coefficient's own change is of a lower order.
  }
  if (term.kind == Kind::flux) {
    return sampler.diffusivity(term, cell);
  }
  return term.kind >= Kind::upwind ? sampler.value(term.operands[1], cell) : 1;
}

}  // namespace

Linearisation::Linearisation(const System& system, Sampler& sampler, const CellIndex& cell,
                             const Faces* faces)
    : system_(&system), parts_(system.terms.parts_of(system.rates())) {
  const Terms& terms = system.terms;
  std::erase_if(parts_, [&](TermId id) { return !terms[id].has(of_variables); });
  for (const TermId id : parts_) {
    const Term& term = terms[id];
    for (std::size_t i = 0; i < term.operands.size(); ++i) {
      const double factor =
          terms[term.operands[i]].has(of_variables) ? factor_of(term, i, sampler, cell) : 0;
      if (factor != 0 && std::isfinite(factor)) {
        links_.push_back({place_of(id), place_of(term.operands[i]), term.kind, term.index,
                          factor * (faces != nullptr && term.is_difference()
                                        ? stiffening_of(system, *faces, term)
                                        : 1)});
      }
    }
  }
}

std::size_t Linearisation::place_of(TermId term) const {
  return std::ranges::lower_bound(parts_, term) - parts_.begin();
}

Matrix Linearisation::for_wave(const Triple<double>& angles) const {
  const Terms& terms = system_->terms;
  const std::size_t count = system_->variables.size();
  const int order = system_->scheme.order;
  const auto respond = order == 2 ? response_of<1> : (order == 4 ? response_of<2> : response_of<4>);
  std::vector<Complex> answers(parts_.size() * count);
  for (std::size_t part = 0; part < parts_.size() && terms[parts_[part]].kind == Kind::variable;
       ++part) {
    answers[part * count + terms[parts_[part]].index] = 1;
  }
  for (const Link& link : links_) {
    const Complex factor = link.kind == Kind::arithmetic
                               ? link.factor
                               : respond(link.kind, link.factor, angles[link.axis]);
    for (std::size_t i = 0; i < count; ++i) {
      answers[link.to * count + i] += factor * answers[link.from * count + i];
    }
  }
  Matrix matrix(count, std::vector<Complex>(count));
  for (std::size_t row = 0; row < count; ++row) {
    if (const TermId rate = system_->variables[row].rate; terms[rate].has(of_variables)) {
      std::transform(&answers[place_of(rate) * count], &answers[place_of(rate) * count] + count,
                     matrix[row].begin(),
                     [](Complex entry) { return std::abs(entry) < 1e150 ? entry : 0; });
    }
  }
  return matrix;
}

bool has_linear_differences(const System& system) {
  const Terms& terms = system.terms;
  const auto is_static = [&](TermId id) { return terms[id].is_static(); };
  const auto is_linear = [&](TermId id) {
    const Term& term = terms[id];
    if (!term.has(of_variables) || term.kind == Kind::variable || term.is(Operation::add) ||
        term.is(Operation::subtract)) {
      return true;
    }
    return term.is(Operation::multiply)
               ? std::ranges::any_of(term.operands, is_static)
               : (term.is_difference() || term.is(Operation::divide)) &&
                     std::all_of(term.operands.begin() + 1, term.operands.end(), is_static);
  };
  return std::ranges::all_of(terms.parts_of(system.rates()), [&](TermId id) {
    const Term& term = terms[id];
    return !term.has(of_neighbours) ||
           (is_linear(id) && (!term.is_difference() ||
                              std::ranges::all_of(terms.parts_of(term.operands), is_linear)));
  });
}

}  // namespace spillway::pde
