#include "run/sinusoid_fit.hpp"

#include <numbers>

namespace spillway {

Triple<double> sinusoid_terms(double frequency, double time) {
  const double angle = 2 * std::numbers::pi * std::remainder(frequency * time, 1.0);
  return {std::cos(angle), std::sin(angle), 1};
}

SinusoidFit::SinusoidFit(const Clock& clock, Range steps, double frequency, bool with_mean) {
  const int count = with_mean ? 3 : 2;
  Triple<Triple<double>> normal{};
  normal[2][2] = with_mean ? 0 : 1;
  for (Index step = steps.begin; step < steps.end; ++step) {
    const Triple<double> terms = sinusoid_terms(frequency, clock.sample_time(step));
    for (int i = 0; i < count * count; ++i) {
      normal[i / count][i % count] += terms[i / count] * terms[i % count];
    }
  }
  const auto cofactor = [&](int i, int j) {
    return normal[(i + 1) % 3][(j + 1) % 3] * normal[(i + 2) % 3][(j + 2) % 3] -
           normal[(i + 1) % 3][(j + 2) % 3] * normal[(i + 2) % 3][(j + 1) % 3];
  };
  const double determinant =
      normal[0][0] * cofactor(0, 0) + normal[0][1] * cofactor(0, 1) + normal[0][2] * cofactor(0, 2);
  for (int i = 0; i < 2; ++i) {
    for (int j = 0; j < 3; ++j) {
      inverse_[i][j] = cofactor(i, j) / determinant;
    }
  }
}

std::complex<double> SinusoidFit::operator()(std::span<const double> sums) const {
  const double plain_sum = sums.size() > 2 ? sums[2] : 0;
  const auto coefficient = [&](const Triple<double>& row) {
    return 0 + row[0] * sums[0] + row[1] * sums[1] + row[2] * plain_sum;
  };
  return {coefficient(inverse_[0]), 0 - coefficient(inverse_[1])};
}

}  // namespace spillway
