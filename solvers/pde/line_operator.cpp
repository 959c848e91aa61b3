#include "solvers/pde/line_operator.hpp"

#include "solvers/pde/closures.hpp"

namespace spillway::pde {
namespace {

using Link = Linearisation::Link;

class LineOperator {
 public:
  static constexpr Index most_cells = 20;

  LineOperator(const System& system, Faces& faces, const Linearisation& linear, int axis, int order,
               const Triple<double>& angles)
      : system_(system),
        faces_(faces),
        linear_(linear),
        axis_(axis),
        order_(order),
        cells_(std::min(system.grid().shape[axis], most_cells)),
        rows_(linear.parts().size(), Matrix(cells_, Row(cells_ * system.variables.size()))) {
    for (std::size_t part = 0; part < rows_.size() && term_at(part).kind == Kind::variable;
         ++part) {
      for (Index cell = 0; cell < cells_; ++cell) {
        rows_[part][cell][term_at(part).index * cells_ + cell] = 1;
      }
    }
    for (const Link& link : linear.links()) {
      if (link.kind != Kind::arithmetic && link.axis == axis) {
        add_difference(link);
        continue;
      }
      const Complex factor =
          link.kind == Kind::arithmetic ? link.factor : link.response(angles[link.axis]);
      for (Index cell = 0; cell < cells_; ++cell) {
        add(rows_[link.to][cell], factor, rows_[link.from][cell]);
      }
    }
  }

  Matrix matrix() const {
    Matrix all;
    for (const Variable& variable : system_.variables) {
      const bool moves = system_.terms[variable.rate].has(of_variables);
      for (Index cell = 0; cell < cells_; ++cell) {
        all.push_back(moves ? rows_[linear_.place_of(variable.rate)][cell]
                            : Row(cells_ * system_.variables.size()));
      }
    }
    return all;
  }

 private:
  using Row = std::vector<Complex>;

  static void add(Row& sum, Complex factor, const Row& row) {
    std::ranges::transform(sum, row, sum.begin(),
                           [=](Complex a, Complex b) { return a + factor * b; });
  }

  const Term& term_at(std::size_t part) const { return system_.terms[linear_.parts()[part]]; }

  void add_difference(const Link& link) {
    const Index radius = std::ssize(link.weights) / 2;
    for (Index cell = -radius; cell < cells_ + radius; ++cell) {
      const Row row = Range{0, cells_}.contains(cell) ? rows_[link.from][cell] : ghost(link, cell);
      for (Index own = std::max<Index>(cell - radius, 0);
           own <= std::min(cell + radius, cells_ - 1); ++own) {
        add(rows_[link.to][own], link.weights[radius + cell - own], row);
      }
    }
  }

  /// As in a kernel, an operand of which nothing is given is made of its parts' ghosts.
  Row ghost(const Link& difference, Index cell) {
    const int face = 2 * axis_ + (cell < 0 ? 0 : 1);
    std::map<std::size_t, double, std::greater<>> shares{{difference.from, 1.0}};
    Row row(rows_[0][0].size());
    for (const auto& [part, share] : shares) {
      const TermId id = linear_.parts()[part];
      const Condition::Given given = faces_.condition(id, face).given;
      if (!faces_.is_closed(face)) {
        add(row, faces_.is_odd(id, face) ? -share : share, rows_[part][mirror(cell, cells_)]);
      } else if (given != Condition::Given::nothing || term_at(part).kind != Kind::arithmetic) {
        const bool lets_out =
            difference.kind >= Kind::upwind && (difference.factor < 0) == (cell < 0);
        add_closed(row, share, part, cell,
                   closure_for(given, difference.kind, axis_, system_.scheme, order_, lets_out));
      } else {
        const std::vector<Link>& links = linear_.links();
        for (auto link = std::ranges::lower_bound(links, part, {}, &Link::to);
             link != links.end() && link->to == part; ++link) {
          shares[link->from] += share * link->factor;
        }
      }
    }
    return row;
  }

  void add_closed(Row& row, double share, std::size_t part, Index cell,
                  const Closure<double>& closure) const {
    const auto& weights = closure.weights[static_cast<int>(cell < 0 ? -1 - cell : cell - cells_)];
    double nearest = closure.is_value != 0 ? 1 - weights[0] : 1;
    for (int inside = closure.cells - 1; inside >= 0; --inside) {
      add(row, share * (inside > 0 ? weights[inside] : nearest),
          rows_[part][cell < 0 ? inside : cells_ - 1 - inside]);
      nearest -= weights[inside];
    }
  }

  const System& system_;
  Faces& faces_;
  const Linearisation& linear_;
  int axis_;
  int order_;
  Index cells_;
  std::vector<Matrix> rows_;  ///< By part and cell. Columns are by variable and cell.
};

}  // namespace

Matrix line_operator(const System& system, Faces& faces, const Linearisation& linear, int axis,
                     int order, const Triple<double>& angles) {
  return LineOperator(system, faces, linear, axis, order, angles).matrix();
}

}  // namespace spillway::pde
