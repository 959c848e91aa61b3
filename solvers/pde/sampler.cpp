#include "solvers/pde/sampler.hpp"

#include "core/random.hpp"
#include "io/formula/arithmetic.hpp"
#include "io/formula/expression_volume.hpp"
#include "solvers/pde/operators.hpp"

namespace spillway::pde {

std::vector<CellIndex> sample_cells(const System& system) {
  constexpr int most_formulas = 8;
  constexpr Index most_searched = Index{1} << 21;
  constexpr int random_cells = 12;
  const Grid& grid = system.grid();
  std::vector<CellIndex> cells;
  const auto add = [&](const CellIndex& cell) {
    if (std::ranges::count(cells, cell) == 0) {
      cells.push_back(cell);
    }
  };
  const auto add_extremes = [&](const InputField& field) {
    add(field.extremes().highest);
    add(field.extremes().lowest);
  };
  std::ranges::for_each(system.inputs, add_extremes, &Input::values);
  const Terms& terms = system.terms;
  const auto opens = [&](TermId id) { return !terms[id].is_plain() || !terms[id].is_static(); };
  int formulas = 0;
  for (const TermId id : terms.parts_of(system.rates(), opens)) {
    if (!opens(id) && !terms[id].is_uniform() && ++formulas <= most_formulas) {
      const formula::GridFormula formula = system.formula_of(id);
      add(formula.extreme_cell(1));
      add(formula.extreme_cell(-1));
      // Bounds can lead astray, so a small grid is searched too.
      if (ExpressionVolume values(formula); cell_count(values.shape()) <= most_searched) {
        const Census census = census_of(values);
        add(census.highest);
        add(census.lowest);
      }
    }
  }
  for (const Variable& variable : system.variables) {
    add_extremes(*variable.start);
  }
  std::uint64_t state = 0;
  for (int sample = 0; sample < 8 + random_cells; ++sample) {
    CellIndex cell{};
    for (int axis = 0; axis < 3; ++axis) {
      const double part = sample < 8 ? (sample >> axis) % 2 : next_random(state);
      cell[axis] = std::llround(part * static_cast<double>(grid.shape[axis] - 1));
    }
    add(cell);
  }
  return cells;
}

void Sampler::start(double time, bool flat) {
  time_ = time;
  flat_ = flat;
  values_.clear();
}

double Sampler::value(TermId id, CellIndex cell) {
  const Term& term = system_.terms[id];
  const Triple<Index>& shape = system_.grid().shape;
  for (int axis = 0; axis < 3; ++axis) {
    if (system_.periodic[axis] || !term.varies_along(axis)) {
      cell[axis] = term.varies_along(axis) ? wrap(cell[axis], shape[axis]) : 0;
    } else if (term.kind != Kind::variable && (term.is_difference() || !term.has(of_variables))) {
      cell[axis] = mirror(cell[axis], shape[axis]);
    }
  }
  if (const auto known = values_.find({id, cell}); known != values_.end()) {
    return known->second;
  }
  const double exact = worked_out(term, cell);
  const bool rounds = precision_ == Precision::float32 && term.has(of_variables);
  return values_[{id, cell}] = rounds ? static_cast<float>(exact) : exact;
}

double Sampler::worked_out(const Term& term, const CellIndex& cell) {
  switch (term.kind) {
    case Kind::number:
      return term.value;
    case Kind::time:
      return time_;
    case Kind::position:
      return system_.grid().centre(term.index, cell[term.index]);
    case Kind::variable:
    case Kind::input:
      return stored(term, cell);
    case Kind::arithmetic: {
      Triple<double> operands{};
      std::ranges::transform(term.operands, operands.begin(),
                             [&](TermId id) { return value(id, cell); });
      return formula::result_of(term.operation, operands);
    }
    case Kind::second:
      return flat_ ? 0 : second(line(term, 0, cell));
    case Kind::flux:
      return flat_ ? 0 : flux(line(term, 0, cell), line(term, 1, cell), line(term, 2, cell));
    default:
      return flat_ ? 0
                   : first(line(term, 0, cell)) *
                         (term.kind == Kind::first ? 1 : value(term.operands[1], cell));
  }
}

double Sampler::stored(const Term& term, const CellIndex& cell) {
  constexpr Index most_row_values = Index{1} << 22;
  const Triple<Index>& shape = system_.grid().shape;
  for (int axis = 0; axis < 3; ++axis) {
    if (!Range{0, shape[axis]}.contains(cell[axis])) {
      return beyond_face(term, cell, axis);
    }
  }
  const std::tuple key(term.kind, term.index, cell[1], cell[2]);
  if (!rows_.contains(key)) {
    if (row_values_ > most_row_values &&
        std::ssize(rows_) >= 2 * std::ssize(system_.variables) + std::ssize(system_.inputs)) {
      rows_.clear();
      row_values_ = 0;
    }
    InputField& field = term.kind == Kind::input ? system_.inputs[term.index].values
                                                 : *system_.variables[term.index].start;
    rows_[key] = field.row_of(cell);
    row_values_ += shape[0];
  }
  return rows_[key][cell[0]];
}

double Sampler::beyond_face(const Term& term, const CellIndex& cell, int axis) {
  CellIndex inside = cell;
  inside[axis] = mirror(cell[axis], system_.grid().shape[axis]);
  const Condition& face = system_.variables[term.index].faces[2 * axis + (cell[axis] < 0 ? 0 : 1)];
  const double datum = value(face.datum, inside);
  return face.given == Condition::Given::value
             ? 2 * datum - stored(term, inside)
             : stored(term, inside) + datum * system_.grid().spacing[axis];
}

Array<double, 3> Sampler::line(const Term& difference, int operand, const CellIndex& cell) {
  Array<double, 3> values{};
  for (int i = 0; i < 3; ++i) {
    CellIndex other = cell;
    other[difference.index] += i - 1;
    values[i] = value(difference.operands[operand], other);
  }
  return values;
}

double Sampler::diffusivity(const Term& flux, const CellIndex& cell) {
  return pde::flux(Array{0.5, 0.0, 0.5}, line(flux, 1, cell), line(flux, 2, cell));
}

}  // namespace spillway::pde
