#pragma once

#include <cmath>

#include "core/portable.hpp"

namespace spillway::heat {

/// The grid's six faces come first among the surfaces.
inline constexpr int exposed_surface = 6;
inline constexpr int surface_count = 7;

/// A surface may have a pattern for each of its first four values, and one for its radiation.
inline constexpr int face_patterns = 5;

/// What a surface applies for some time.
struct FaceValues {
  double temperature = 0;  ///< Its own if it is fixed, and otherwise that of its surroundings.
  double film = 0;         ///< W/(m^2 K); infinite if it is fixed.
  double flux = 0;         ///< Inwards, W/m^2.
  double emissivity = 0;
  double warmer_sky = 0;  ///< How much warmer than `temperature` its radiant surroundings are.

  SPILLWAY_PORTABLE bool is_fixed() const { return film > 1e300; }
};

/// How much warmer a surface is than the centre of the cell behind it.
struct SurfaceLaw {
  double half_cell;      ///< The conductance between the two, W/(m^2 K).
  double area;           ///< The true one, over that of the voxel's face.
  double absolute_zero;  ///< On the scale of the temperatures.

  SPILLWAY_PORTABLE double rise(const FaceValues& values, double centre) const {
    constexpr double stefan_boltzmann = 5.670374419e-8;
    constexpr int most_iterations = 60;
    const double difference = values.temperature - centre;
    if (values.is_fixed()) {
      return difference;
    }
    const double film = area * values.film;
    const double linear =
        area * values.flux / (film + half_cell) + film / (film + half_cell) * difference;
    if (values.emissivity == 0) {
      return linear;
    }
    // Radiation is convex in the rise, so Newton's method comes to it from above.
    const double emission = area * values.emissivity * stefan_boltzmann / (film + half_cell);
    const double ambient = values.temperature + values.warmer_sky - absolute_zero;
    double found = linear;
    SPILLWAY_ROLLED
    for (int iteration = 0; iteration < most_iterations; ++iteration) {
      const double above_zero = centre + found - absolute_zero;
      const double own = above_zero > 0 ? above_zero : 0;
      const double loss =
          emission * (own - ambient) * (own + ambient) * (own * own + ambient * ambient);
      const double step = (found - linear + loss) / (1 + 4 * emission * own * own * own);
      found -= step;
      if (step * step <= 1e-14 * own * own) {
        break;
      }
    }
    return found;
  }

  /// Into the cell, for each square metre of the voxel's face.
  SPILLWAY_PORTABLE double inflow(const FaceValues& values, double centre) const {
    if (values.is_fixed() || values.emissivity != 0) {
      return half_cell > 0 ? half_cell * rise(values, centre) : 0;
    }
    const double film = area * values.film;
    const double heating = area * values.flux + film * (values.temperature - centre);
    return film > 0 ? half_cell / (film + half_cell) * heating : heating;
  }
};

}  // namespace spillway::heat
