#pragma once

#include <span>

#include "kernels/items.hpp"
#include "solvers/equation.hpp"

namespace spillway {

/// Reads this rank's selected cells of an array between passes, a few planes at a time. Calls
/// `take(positions, values)` with their stored values in C order, for consecutive positions along
/// the axis that planes are stacked on.
template <class Real, class Take>
void extract(Engine& engine, const EquationInfo& info, ArrayId array, const Selection& cells,
             const Take& take) {
  constexpr Index batch_cells = Index{1} << 22;
  const Layout& layout = info.layout;
  const Selection stored = info.stored(cells);
  const Strided& along_z = stored[2];
  const Index cells_per_plane = stored[0].count * stored[1].count;
  const Index batch = along_z.stride > 1 ? 1 : std::max<Index>(batch_cells / cells_per_plane, 1);
  std::vector<Real> packed;
  const Range own = along_z.positions_in(engine.owned());
  for (Index first = own.begin; first < own.end; first += batch) {
    const Range positions = own.clipped({first, first + batch});
    packed.resize(positions.size() * cells_per_plane);
    engine.inspect(array, {along_z.at(first), along_z.at(positions.end - 1) + 1},
                   [&](Range planes, const std::byte* data) {
                     const Range part = along_z.positions_in(planes);
                     const PlaneRing<const Real> values{
                         reinterpret_cast<const Real*>(data), layout.plane_stride(),
                         static_cast<int>(planes.begin), static_cast<int>(planes.size())};
                     run_on_host(Gather<Real>{layout.pitch, stored, part, values,
                                              &packed[(part.begin - first) * cells_per_plane]});
                   });
    take(positions, std::span<Real>(packed));
  }
}

}  // namespace spillway
