#include "solvers/conduction/sample.hpp"

#include <omp.h>

#include "solvers/conduction/percolation.hpp"

namespace spillway::conduction {
namespace {

/// Of some consecutive planes.
struct Findings {
  std::array<Index, std::tuple_size_v<Conductors>> counts{};
  Triple<Connections> connections;

  void stack(const Findings& upper) {
    std::ranges::transform(counts, upper.counts, counts.begin(), std::plus());
    for (int axis = 0; axis < 3; ++axis) {
      connections[axis].stack(upper.connections[axis]);
    }
  }
};

/// `axes` are those along which a path is still to be found.
Findings examine_planes(const Settings& settings, const std::vector<int>& axes, Range planes,
                        const Label* labels) {
  const Layout layout = layout_of(settings.grid.shape);
  Conductors conductors{};
  std::ranges::transform(settings.conductivities, conductors.begin(),
                         [](double conductivity) { return conductivity > 0; });
  Findings found;
  for (Index z = planes.begin; z < planes.end; ++z, labels += layout.plane_stride()) {
    for (int y = 0; y < layout.ny; ++y) {
      std::for_each_n(labels + y * layout.pitch, layout.nx,
                      [&](Label label) { ++found.counts[label]; });
    }
    for (const int axis : axes) {
      if (!found.connections[axis].percolates()) {
        found.connections[axis].stack(
            {edges_along(settings, axis), conductors, static_cast<int>(z), labels});
      }
    }
  }
  return found;
}

bool percolates_across_ranks(const Connections& own, const Edges& edges, Ranks& ranks) {
  Connections whole;
  for (const std::string& part : ranks.gather(own.bytes())) {
    whole.stack(Connections(part));
  }
  if (edges.periodic[2]) {
    whole.close_ring();
  }
  return ranks.lead_says(whole.percolates());
}

}  // namespace

Sample examine(const Settings& settings, Engine& engine, ArrayId labels) {
  const Index plane_stride = layout_of(settings.grid.shape).plane_stride();
  const bool has_insulator = std::ranges::count(settings.conductivities, 0.0) > 0;
  std::vector<int> axes = has_insulator ? settings.axes : std::vector<int>{};
  Findings own;
  engine.inspect(labels, engine.owned(), [&](Range planes, const std::byte* data) {
    std::vector<Findings> parts(omp_get_max_threads());
    parallel_for(std::ssize(parts), planes.size() * plane_stride, [&](Index i) {
      const Range part =
          Share{static_cast<int>(i), static_cast<int>(parts.size())}.of(planes.size());
      parts[i] =
          examine_planes(settings, axes, {planes.begin + part.begin, planes.begin + part.end},
                         reinterpret_cast<const Label*>(data) + part.begin * plane_stride);
    });
    for (const Findings& part : parts) {
      own.stack(part);
    }
    std::erase_if(axes, [&](int axis) { return own.connections[axis].percolates(); });
  });

  Sample sample{std::vector<Index>(settings.conductivities.size())};
  for (const auto& counts : engine.ranks().values(own.counts)) {
    std::ranges::transform(sample.counts, counts, sample.counts.begin(), std::plus());
  }
  for (const int axis : settings.axes) {
    sample.percolates[axis] =
        !has_insulator ||
        percolates_across_ranks(own.connections[axis], edges_along(settings, axis), engine.ranks());
  }
  return sample;
}

}  // namespace spillway::conduction
