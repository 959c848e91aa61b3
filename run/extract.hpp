#pragma once

#include "run/loaded_grid.hpp"
#include "run/quantity.hpp"

namespace spillway {

template <class T>
using TakeValues = std::function<void(Index first, std::span<const T> values)>;

/// Reads this rank's selected cells of a quantity between passes, a few at a time. Calls `take`
/// with runs of them, and where each starts in the selection's C order, which they follow. T is
/// float or double, and every rank calls it.
template <class T>
void extract(LoadedGrid& grid, const Quantity& quantity, const Selection& cells,
             const TakeValues<T>& take);

/// Turns a selection of that shape, as a field stores it, into the user's values in C order.
template <class T>
std::vector<std::byte> users_values(std::span<const T> stored, const Triple<Index>& shape,
                                    bool swapped, double reference);

}  // namespace spillway
