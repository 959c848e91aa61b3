#pragma once

#include "kernels/items.hpp"

namespace spillway {

inline constexpr int rows_in_group = 8;

/// On no more cells than this, a step is fastest as one kernel with a thread for each.
inline constexpr Index most_small_cells = Index{1} << 19;

/// An ItemLoop whose items each change one cell of its `planes`, and, if it `is_placed`, can be
/// found by their plane and group of rows. The block that has updated a cell can then run its items
/// too.
template <class Items>
concept PlacedItems = ItemLoop<Items> &&
    requires(const Items& items, int z, int group, Index item) {
  { items.is_placed() } -> std::same_as<bool>;
  { items.planes } -> std::convertible_to<Range>;
  { items.items_in(z, group) } -> std::same_as<Range>;
  { items.offset_of(item) } -> std::same_as<Index>;  // Within its plane.
};

}  // namespace spillway
