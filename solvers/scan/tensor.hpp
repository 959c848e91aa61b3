#pragma once

#include <vector>

#include "core/range.hpp"

namespace spillway::scan {

using Tensor = Triple<Triple<double>>;

/// A principal value, and its direction as a unit vector whose largest part is positive.
struct Principal {
  double value;
  Triple<double> direction;
};

/// Those of a symmetric tensor's part on some axes, with the largest first.
std::vector<Principal> principals_of(Tensor tensor, const std::vector<int>& axes);

}  // namespace spillway::scan
