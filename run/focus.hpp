#pragma once

#include "run/loaded_grid.hpp"
#include "run/quantity.hpp"

namespace spillway {

/// Where sound is strongest, and how far it has half that amplitude. A length is missing where the
/// cells end before the amplitude has fallen so far.
struct Focus {
  using Length = std::optional<double>;

  std::string name;  ///< Of the amplitude.
  Triple<double> position;
  double peak;
  double highest;       ///< Of all the cells, those at a transducer or a bone among them.
  Triple<Length> size;  ///< Along the axes.
  /// Along the beam and two ways across it, if the sources are aimed.
  std::optional<Triple<Length>> beam_size;
};

/// Finds the focus of an `amplitude` in some cells, unless it is 0 in all. Every rank calls it.
std::optional<Focus> find_focus(LoadedGrid& grid, const Quantity& amplitude,
                                const Selection& cells);

/// The run's answer, for one focus or more.
Answer answer_of(const std::vector<Focus>& foci);

}  // namespace spillway
