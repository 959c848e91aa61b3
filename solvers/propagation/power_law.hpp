#pragma once

#include <cmath>
#include <numbers>

namespace spillway::propagation {

inline constexpr double nepers_per_metre_in_db_per_cm = 100 * std::numbers::ln10 / 20;

/// A medium whose absorption goes as a power of the frequency, as it is at one frequency.
struct PowerLaw {
  double velocity;
  double loss = 0;  ///< Nepers for each radian that a wave travels; about 1 / (2 Q).
  double power = 1;
  double frequency = 0;  ///< 0 stands for whichever one is asked for.

  /// A constant Q is such a law too, with a power a little under 1 (Kjartansson, 1979).
  static PowerLaw of_quality(double velocity, double q, double frequency) {
    return of_loss(velocity, 1 / (std::sqrt(q * q + 1) + q), frequency);
  }

  static PowerLaw of_loss(double velocity, double loss, double frequency) {
    return {velocity, loss, 1 - 2 / std::numbers::pi * std::atan(loss), frequency};
  }

  double quality() const { return (1 / loss - loss) / 2; }
  double nepers_per_metre() const { return loss * 2 * std::numbers::pi * frequency / velocity; }

  /// Causality ties the velocity to the absorption (Kramers and Kronig).
  PowerLaw at(double other) const {
    if (loss == 0 || frequency == 0 || other == frequency) {
      return {velocity, loss, power, other};
    }
    const double logarithm = std::log(other / frequency);
    const double excess = power - 1;
    const double growth = std::expm1(excess * logarithm);
    const double slowing =
        1 - loss * (excess == 0 ? 2 / std::numbers::pi * logarithm
                                : growth / std::tan(std::numbers::pi / 2 * excess));
    return {velocity / slowing, loss * (1 + growth) / slowing, power, other};
  }
};

}  // namespace spillway::propagation
