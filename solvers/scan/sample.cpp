#include "solvers/scan/sample.hpp"

#include "solvers/multigrid/clusters.hpp"
#include "solvers/scan/pore_surface.hpp"

namespace spillway::scan {
namespace {

using multigrid::Aggregates;
using multigrid::Reaches;

template <class Counts>
Index voxels_where(const Aggregates& aggregates, const Triple<bool>& periodic,
                   const Counts& counts) {
  const multigrid::Clusters clusters(aggregates, periodic, outside_kind);
  Index voxels = 0;
  for (Index number = 0; number < aggregates.size(); ++number) {
    if (counts(clusters.reaches(number)) && aggregates.kind_of(number) != outside_kind) {
      voxels += aggregates[number].voxels.size();
    }
  }
  return voxels;
}

double evenness_along(int axis, const Aggregates& aggregates) {
  const Triple<int>& extent = aggregates.extent();
  std::vector sections(extent[axis], Index{extent[(axis + 1) % 3]} * extent[(axis + 2) % 3]);
  for (Index number = 0; number < aggregates.size(); ++number) {
    if (aggregates.kind_of(number) == outside_kind) {
      const int first = aggregates.corner_of(aggregates[number].block)[axis];
      for (int i = 0; i < std::min(multigrid::block_side, extent[axis] - first); ++i) {
        sections[first + i] -= std::popcount(aggregates[number].voxels.section(axis, i));
      }
    }
  }
  const auto [least, most] = std::ranges::minmax(sections);
  return static_cast<double>(least) / static_cast<double>(most);
}

Sample examine(const Settings& settings, const Layout& layout, const Aggregates& carriers,
               const Aggregates& pores) {
  Sample sample{pores.label_counts()};
  for (std::size_t label = 0; label < settings.is_outside.size(); ++label) {
    sample.counts[label] = settings.is_outside[label] ? 0 : sample.counts[label];
    sample.voxels += sample.counts[label];
    sample.pores += pores.kinds()[label] != multigrid::no_kind ? sample.counts[label] : 0;
  }
  Triple<bool> always_periodic = settings.periodic;
  for (const int axis : settings.axes) {
    const int along = layout.storage_axis(axis);
    const Triple<bool> periodic = settings.periodic_along(axis);
    always_periodic[axis] = periodic[axis];
    const auto leading_through = [&](const Aggregates& aggregates) {
      return voxels_where(aggregates, layout.from_user(periodic),
                          [along](const Reaches& reaches) { return reaches.crosses(along); });
    };
    const Index connected = leading_through(pores);
    sample.along[axis] = {connected, evenness_along(along, pores),
                          (&carriers == &pores ? connected : leading_through(carriers)) > 0};
  }
  if (sample.pores < sample.voxels) {
    sample.closed = voxels_where(pores, layout.from_user(always_periodic),
                                 [](const Reaches& reaches) { return reaches.is_closed(); });
    sample.surface = pore_surface(pores, layout.from_user(settings.grid.spacing),
                                  layout.from_user(settings.parts), outside_kind);
  }
  return sample;
}

}  // namespace

Sample examine_sample(const Settings& settings, const Layout& layout, const Aggregates& carriers,
                      const Aggregates& pores, Ranks& ranks) {
  return ranks.values(ranks.leads() ? examine(settings, layout, carriers, pores) : Sample{})
      .front();
}

}  // namespace spillway::scan
