#pragma once

#include "run/loaded_grid.hpp"
#include "run/quantity.hpp"

namespace spillway {

template <class T>
using TakeValues = std::function<void(Range positions, std::span<const T> values)>;

/// Reads this rank's selected cells of a quantity between passes, a few planes at a time. Calls
/// `take` with their values in C order, for consecutive positions along the axis that planes are
/// stacked on. T is float or double, and every rank calls it.
template <class T>
void extract(LoadedGrid& grid, const Quantity& quantity, const Selection& cells,
             const TakeValues<T>& take);

/// Turns what a field stores into the user's values.
template <class T>
void add_reference(std::span<T> values, double reference);

}  // namespace spillway
