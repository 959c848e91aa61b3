#pragma once

#include "kernels/stencil.hpp"

namespace spillway {

/// How many an update tells apart. Choosing between two is faster than looking one up.
enum class Materials { one, two, many };

/// The conductivities across faces between cells, in units of the largest.
template <class Real>
struct FaceConductivities {
  const Real* table;  ///< [label][neighbour's label]
  int count;
  std::array<Real, 3> pair;  ///< For the first two labels, by their sum.

  template <Materials Count, class AnyLabel>
  SPILLWAY_PORTABLE Real between(AnyLabel own, AnyLabel other) const {
    if constexpr (Count == Materials::many) {
      return entry_for(table, count, own, other);
    } else if constexpr (Count == Materials::two) {
      const auto [first, mixed, second] = pair;
      const Real beside_first = own != 0 ? mixed : first;
      const Real beside_second = own != 0 ? second : mixed;
      return other != 0 ? beside_second : beside_first;
    } else {
      return 1;
    }
  }
};

}  // namespace spillway
