#pragma once

#include <cstddef>
#include <vector>

#include "core/plane_ring.hpp"
#include "core/range.hpp"

namespace spillway {

/// Where a processor finds some planes of an array.
struct ArrayView {
  PlaneRing<std::byte> ring;
  Range planes;

  bool exists() const { return ring.base != nullptr; }

  /// Calls `visit(run, address)` for each run of the `wanted` planes that it has side by side.
  template <class Visit>
  void for_each_run(Range wanted, const Visit& visit) const {
    const Range held = wanted.clipped(planes);
    for (Index z = held.begin; z < held.end;) {
      const Index start = wrap(z - ring.first, ring.slots);
      const Range run{z, std::min(held.end, z + ring.slots - start)};
      visit(run, ring.base + start * ring.stride);
      z = run.end;
    }
  }
};

/// The memory that one processor's kernels work in.
struct Workspace {
  std::vector<ArrayView> arrays;
  const std::byte* tables = nullptr;
  std::byte* records = nullptr;
};

}  // namespace spillway
