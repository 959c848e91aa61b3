#include "solvers/conduction/coarse.hpp"

#include "solvers/multigrid/branches.hpp"

namespace spillway::conduction {

CoarseProblem::Driven CoarseProblem::network(const std::vector<double>& conductivities) const {
  const double largest = std::ranges::max(conductivities);
  multigrid::Conductances conductances;
  for (const double own : conductivities) {
    conductances.within.push_back(scaled<double>(drive_.weights, own > 0 ? own / largest : 0));
  }
  multigrid::Vector anchors(aggregates_.size());
  multigrid::Vector inflows(aggregates_.size());
  if (!drive_.is_periodic) {
    parallel_for(aggregates_.size(), 16 * aggregates_.size(), [&](Index number) {
      if (carries_flux(number)) {
        inflows[number] = conductance_to_face(aggregates_, conductances, number, 2 * drive_.along);
        anchors[number] = inflows[number] + conductance_to_face(aggregates_, conductances, number,
                                                                2 * drive_.along + 1);
      }
    });
  }
  std::vector branches = branches_of(aggregates_, conductances);
  for (std::size_t i = 0; i < branches.size(); ++i) {
    const multigrid::Link& link = aggregates_.links()[i];
    if (!carries_flux(link.low) || (link.wraps && !drive_.edges.periodic[link.axis])) {
      branches[i].conductance = 0;
    } else if (link.wraps && link.axis == drive_.along && link.low != link.high) {
      inflows[link.low] -= branches[i].conductance;  // The next copy of the sample is lower by 1.
      inflows[link.high] += branches[i].conductance;
    }
  }
  return {multigrid::Network::of(branches, std::move(anchors)), std::move(inflows)};
}

template <class Real>
void CoarseProblem::paint(FieldStore& store, FieldId field,
                          const multigrid::Vector& potentials) const {
  const Layout& layout = drive_.edges.layout;
  const int last = drive_.edges.extent(drive_.along) - 1;
  // By position along the drive: the value in open space, and what to add to an aggregate's.
  std::vector<Real> open(last + 1);
  std::vector<double> added(last + 1);
  for (int position = 0; position <= last; ++position) {
    open[position] = static_cast<Real>(drive_.is_periodic ? 0 : 1 - drive_.fallen_at(position));
    added[position] = drive_.is_periodic ? drive_.fallen_at(position) : 0;
  }
  multigrid::paint_from_lead(
      store, field, layout.plane_stride(), Real{0}, [&](Index z, Real* cells) {
        bool carries = false;
        const auto begins = [&](Index number) {
          carries = carries_flux(number);
          return carries || (clusters_.reaches(number).faces >> (2 * drive_.along) & 1) != 0;
        };
        aggregates_.for_each_voxel(z, begins, [&](Index number, int x, int y) {
          const Index position = drive_.along == 0 ? x : (drive_.along == 1 ? y : z);
          const bool is_held = drive_.on_centres && (position == 0 || position == last);
          Real& cell = cells[y * layout.pitch + x];
          if (!carries) {
            cell = 1;
          } else if (potentials.empty() || is_held) {
            cell = open[position];
          } else {
            cell = static_cast<Real>(potentials[number] + added[position]);
          }
        });
      });
}

template void CoarseProblem::paint<float>(FieldStore&, FieldId, const multigrid::Vector&) const;
template void CoarseProblem::paint<double>(FieldStore&, FieldId, const multigrid::Vector&) const;

}  // namespace spillway::conduction
