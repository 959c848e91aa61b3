#include "run/survey/folded_sums.hpp"

#include "core/parallel.hpp"

namespace spillway {

std::vector<double> read_folded(Engine& engine, ArrayId array, const StoredGrid& stored,
                                Range planes, bool folds) {
  const Layout& layout = stored.layout;
  Selection own = stored.interior();
  own[1].count = stored.can_hold_batch() ? layout.ny : own[1].count;
  const auto stored_for = [&](int axis, Range nodes) {
    return Range{folds && nodes.begin == 0 ? 0 : own[axis].at(nodes.begin),
                 folds && nodes.end == own[axis].count ? stored.edges().extent(axis)
                                                       : own[axis].at(nodes.end)};
  };
  const auto node_of = [&](int axis, Index cell) {
    return std::clamp<Index>(cell - own[axis].first, 0, own[axis].count - 1);
  };
  const Range columns = stored_for(0, {0, own[0].count});
  std::vector<double> sums(planes.size() * own[1].count * own[0].count);
  with_real(stored.grid.precision, [&]<class Real>(Real) {
    engine.inspect(array, stored_for(2, planes), [&](Range part, const std::byte* data) {
      parallel_for(own[1].count, part.size() * layout.plane_cells(), [&](Index row) {
        const Range rows = stored_for(1, {row, row + 1});
        for (Index z = part.begin; z < part.end; ++z) {
          double* into =
              &sums[((node_of(2, z) - planes.begin) * own[1].count + row) * own[0].count];
          for (Index y = rows.begin; y < rows.end; ++y) {
            const Real* cells = reinterpret_cast<const Real*>(data) +
                                (z - part.begin) * layout.plane_stride() + y * layout.pitch;
            for (Index x = columns.begin; x < columns.end; ++x) {
              into[node_of(0, x)] += cells[x];
            }
          }
        }
      });
    });
  });
  return sums;
}

}  // namespace spillway
