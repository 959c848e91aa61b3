#include "solvers/pde/calculus.hpp"

namespace spillway::pde {
namespace {

/// The sum over the axes of a second difference, with one spacing taken out as a factor.
TermId over_squared_spacings(Terms& terms, const Grid& grid,
                             const std::function<TermId(int axis)>& along) {
  TermId sum = Terms::zero;
  double first = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.spans(axis)) {
      const double weight = 1 / (grid.spacing[axis] * grid.spacing[axis]);
      first = first == 0 ? weight : first;
      sum = terms.sum(sum, terms.product(terms.number(weight / first), along(axis)));
    }
  }
  return terms.product(terms.number(first), sum);
}

bool is_polynomial(const Terms& terms, TermId term) {
  return terms[term].is_plain() && !terms[term].may_fail &&
         std::ranges::all_of(terms.parts_of({term}), [&](TermId id) {
           const Operation operation = terms[id].operation;
           return operation <= Operation::negate ||
                  (operation >= Operation::add && operation <= Operation::power);
         });
}

TermId diffusion(Terms& terms, const Grid& grid, TermId diffusivity, TermId u) {
  Factors parts = terms.factors_of(diffusivity);
  // A polynomial has no contacts, and at an axis of symmetry a harmonic mean would be far out.
  if (is_polynomial(terms, parts.fixed)) {
    parts = {parts.uniform, Terms::one, terms.product(parts.fixed, parts.rest)};
  }
  const auto along = [&](int axis) {
    TermId outside = Terms::one;
    std::vector<TermId> operands{u};
    for (const TermId part : {parts.fixed, parts.rest}) {
      const bool varies = terms[part].varies_along(axis);
      operands.push_back(varies ? part : Terms::one);
      outside = terms.product(outside, varies ? Terms::one : part);
    }
    return terms.product(outside, terms[diffusivity].varies_along(axis)
                                      ? terms.difference(Kind::flux, axis, operands)
                                      : terms.difference(Kind::second, axis, {u}));
  };
  return terms.product(parts.uniform, over_squared_spacings(terms, grid, along));
}

TermId advection(Terms& terms, const Discretisation& scheme, const std::vector<TermId>& operands) {
  Triple<TermId> cells_a_second{};
  TermId speed = Terms::zero;
  for (int axis = 0; axis < 3; ++axis) {
    const double weight = scheme.grid.spans(axis) ? 1 / scheme.grid.spacing[axis] : 0;
    cells_a_second[axis] = terms.product(terms.number(weight), operands[axis]);
    speed = terms.sum(speed, terms.apply(Operation::abs, {cells_a_second[axis]}));
  }
  // Euler's method makes any linear difference beyond the first order unstable.
  const bool is_limited = scheme.method == Method::euler && scheme.order == 2;
  TermId sum = Terms::zero;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector own{operands[3], cells_a_second[axis]};
    if (is_limited) {
      own.push_back(terms.product(terms.number(scheme.dt), speed));
    }
    sum = terms.sum(sum, terms.difference(is_limited ? Kind::limited : Kind::upwind, axis, own));
  }
  return sum;
}

bool names_axes(std::string_view name) {
  return name.size() <= 3;
}

}  // namespace

std::vector<formula::OwnFunction> derivative_functions() {
  return {{"laplace", 1}, {"dx", 1},  {"dy", 1},  {"dz", 1},  {"dxx", 1},     {"dyy", 1},
          {"dzz", 1},     {"dxy", 1}, {"dxz", 1}, {"dyz", 1}, {"diffuse", 2}, {"advect", 4}};
}

TermId derivative(Terms& terms, const Discretisation& scheme, std::string_view name,
                  const std::vector<TermId>& operands) {
  const Grid& grid = scheme.grid;
  if (name == "advect") {
    return advection(terms, scheme, operands);
  }
  if (!names_axes(name)) {
    return diffusion(terms, grid, name == "diffuse" ? operands.front() : Terms::one,
                     operands.back());
  }
  const bool is_second = name.size() == 3 && name[1] == name[2];
  TermId result = operands.front();
  for (std::size_t letter = is_second ? 1 : name.size() - 1; letter > 0; --letter) {
    const int axis = name[letter] - 'x';
    const double weight = 1 / (grid.spacing[axis] * (is_second ? grid.spacing[axis] : 1));
    result =
        terms.product(terms.number(weight),
                      terms.difference(is_second ? Kind::second : Kind::first, axis, {result}));
  }
  return result;
}

std::optional<char> flat_axis_in(std::string_view name, const Grid& grid) {
  for (const char letter : name.substr(1, names_axes(name) ? 2 : 0)) {
    if (!grid.spans(letter - 'x')) {
      return letter;
    }
  }
  return std::nullopt;
}

}  // namespace spillway::pde
