#pragma once

#include <limits>

#include "core/layout.hpp"
#include "core/parallel.hpp"
#include "engine/engine.hpp"
#include "kernels/stencil.hpp"

namespace spillway {

using LabelCounts = std::array<Index, std::numeric_limits<Label>::max() + 1>;

/// The cells that have each label in a loaded array, on all ranks.
inline LabelCounts count_labels(Engine& engine, ArrayId labels, const Layout& layout) {
  constexpr int shares = 64;
  std::vector<LabelCounts> parts(shares);
  engine.inspect(labels, engine.owned(), [&](Range planes, const std::byte* data) {
    parallel_for(shares, planes.size() * layout.plane_cells(), [&](Index part) {
      const Range rows = Share{static_cast<int>(part), shares}.of(planes.size() * layout.ny);
      for (Index row = rows.begin; row < rows.end; ++row) {
        std::for_each_n(reinterpret_cast<const Label*>(data) + row * layout.pitch, layout.nx,
                        [&](Label label) { ++parts[part][label]; });
      }
    });
  });
  const auto total = [](const std::vector<LabelCounts>& all) {
    LabelCounts sum{};
    for (const LabelCounts& part : all) {
      std::ranges::transform(sum, part, sum.begin(), std::plus());
    }
    return sum;
  };
  return total(engine.ranks().values(total(parts)));
}

}  // namespace spillway
