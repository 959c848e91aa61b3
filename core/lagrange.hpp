#pragma once

namespace spillway {

/// The weight of one of `count` samples at 0, 1, ... in their polynomial's value at `place`.
constexpr double lagrange_weight(int sample, int count, double place) {
  double weight = 1;
  for (int other = 0; other < count; ++other) {
    weight *= other == sample ? 1 : (place - other) / (sample - other);
  }
  return weight;
}

}  // namespace spillway
