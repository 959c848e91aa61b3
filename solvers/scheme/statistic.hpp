#pragma once

#include "solvers/scheme/field.hpp"

namespace spillway {

/// Something that is kept of each cell of a field as the run goes.
struct StatisticSpec {
  enum Kind : std::size_t { maximum, minimum, peak, rms, spectrum, heating, dose };
  static constexpr std::array kind_names{"maximum",  "minimum", "peak", "rms",
                                         "spectrum", "heating", "dose"};

  Kind kind;
  FieldId field;
  std::string name;
  Selection cells;
  Index first_step = 0;
  double frequency = 0;  ///< Of the sinusoid that it fits, if it fits one.
  bool wide = false;     ///< Its sums are float64 in any case.
  bool complete = true;  ///< The run is long enough to give it.
  /// It is peak_`name` in peak.h5, of [output]'s cells, and is kept for every stored cell.
  bool has_own_file = false;
  std::vector<FieldId> components;  ///< If it is of a vector, whose first is the `field`.
};

}  // namespace spillway
