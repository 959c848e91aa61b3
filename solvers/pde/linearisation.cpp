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

template <int Radius, class Difference>
std::vector<double> weights_in(const Difference& difference) {
  std::vector<double> weights(2 * Radius + 1);
  for (int cell = 0; cell <= 2 * Radius; ++cell) {
    Array<double, 2 * Radius + 1> line{};
    line[cell] = 1;
    weights[cell] = difference(line);
  }
  return weights;
}

template <int Radius>
std::vector<double> weights_of(Kind kind, double factor) {
  const auto carried = [&](const auto& u) { return upwind(u, factor); };
  if (kind >= Kind::upwind) {
    // The limiter leaves the shortest waves only the nearest cell.
    return kind == Kind::upwind ? weights_in<Radius + 1>(carried) : weights_in<1>(carried);
  }
  return kind == Kind::arithmetic ? std::vector{factor} : weights_in<Radius>([&](const auto& u) {
    return factor * (kind == Kind::first ? first(u) : second(u));
  });
}

bool is_linear(const Terms& terms, const Term& term) {
  const auto is_static = [&](TermId id) { return terms[id].is_static(); };
  if (!term.has(of_variables) || term.kind == Kind::variable || term.is(Operation::add) ||
      term.is(Operation::subtract)) {
    return true;
  }
  return term.is(Operation::multiply)
             ? std::ranges::any_of(term.operands, is_static)
             : (term.is_difference() || term.is(Operation::divide)) &&
                   std::all_of(term.operands.begin() + 1, term.operands.end(), is_static);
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
             ? closure_stiffening(difference.kind, faces.closure_orders[difference.index])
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

Complex Linearisation::Link::response(double angle) const {
  const Complex turn = std::polar(1.0, angle);
  const std::size_t middle = weights.size() / 2;
  Complex sum = weights[middle];
  Complex wave = 1;
  for (std::size_t away = 1; away <= middle; ++away) {
    wave *= turn;
    sum += weights[middle + away] * wave + weights[middle - away] * std::conj(wave);
  }
  // Rounding would leave a little of a constant, which could be taken for growth.
  return angle == 0 && middle > 0 ? 0 : sum;
}

Linearisation::Linearisation(const System& system, Sampler& sampler, const CellIndex& cell,
                             const Options& options)
    : system_(&system), parts_(system.terms.parts_of(system.rates())) {
  const Terms& terms = system.terms;
  const int order = system.scheme.order;
  const auto weigh = order == 2 ? weights_of<1> : (order == 4 ? weights_of<2> : weights_of<4>);
  std::erase_if(parts_, [&](TermId id) { return !terms[id].has(of_variables); });
  for (const TermId id : parts_) {
    const Term& term = terms[id];
    const double stiffening = options.faces != nullptr && term.is_difference()
                                  ? stiffening_of(system, *options.faces, term)
                                  : 1;
    for (std::size_t i = 0;
         i < term.operands.size() && (!options.is_exact || is_linear(terms, term)); ++i) {
      const double factor = terms[term.operands[i]].has(of_variables)
                                ? stiffening * factor_of(term, i, sampler, cell)
                                : 0;
      if (factor != 0 && std::isfinite(factor)) {
        links_.push_back({place_of(id), place_of(term.operands[i]), term.kind, term.index, factor,
                          weigh(term.kind, factor)});
      }
    }
  }
}

std::size_t Linearisation::place_of(TermId term) const {
  return std::ranges::lower_bound(parts_, term) - parts_.begin();
}

Matrix Linearisation::for_wave(const Triple<double>& angles, double finer) const {
  const Terms& terms = system_->terms;
  const std::size_t count = system_->variables.size();
  std::vector<Complex> answers(parts_.size() * count);
  for (std::size_t part = 0; part < parts_.size() && terms[parts_[part]].kind == Kind::variable;
       ++part) {
    answers[part * count + terms[parts_[part]].index] = 1;
  }
  for (const Link& link : links_) {
    const bool bends = link.kind == Kind::second || link.kind == Kind::flux;
    const Complex factor = link.kind == Kind::arithmetic
                               ? link.factor
                               : link.response(angles[link.axis]) * finer * (bends ? finer : 1);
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
  const auto is_so = [&](TermId id) { return is_linear(terms, terms[id]); };
  return std::ranges::all_of(terms.parts_of(system.rates()), [&](TermId id) {
    const Term& term = terms[id];
    return !term.has(of_neighbours) ||
           (is_so(id) &&
            (!term.is_difference() || std::ranges::all_of(terms.parts_of(term.operands), is_so)));
  });
}

}  // namespace spillway::pde
