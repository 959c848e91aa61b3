#pragma once

#include <limits>

#include "solvers/propagation/property.hpp"
#include "solvers/wave/fluids.hpp"

// The keys that describe a medium, in [wave] or in a [[material]].
namespace spillway::wave::keys {

inline constexpr double smallest = std::numeric_limits<double>::denorm_min();
inline constexpr double largest = std::numeric_limits<double>::max();

inline constexpr PropertyRule velocity{"velocity",
                                       " in m/s",
                                       smallest,
                                       largest,
                                       "every velocity must be a finite number above 0",
                                       -2,
                                       PropertyRule::thin_beds,
                                       true};
inline constexpr PropertyRule density{
    "density", " in kg/m^3", 1e-12, 1e12,
    "every density must be from 1e-12 to 1e12 kg/m^3; air has 1.2"};
inline constexpr PropertyRule absorption{"absorption_db_per_cm", " in dB/cm", 0, largest,
                                         "every absorption must be a finite number, 0 or more"};
inline constexpr PropertyRule quality{
    "q", "", 2, largest, "every q must be a finite number, 2 or more; give a large one for no loss",
    -1};
inline constexpr PropertyRule power{"absorption_power", "", 1, 1.5,
                                    "the power must be from 1 to 1.5"};
inline constexpr PropertyRule frequency{"reference_frequency", " in Hz", 1e-30, 1e30,
                                        "give a frequency above 0, in Hz"};
inline constexpr PropertyRule initial{"initial",
                                      " in Pa",
                                      -1e30,
                                      1e30,
                                      "every pressure must be a finite number, within 1e30",
                                      1,
                                      PropertyRule::jumps};

/// What those keys say of one node. A power or a frequency of 0 is one that is not given.
inline Fluid fluid_of(double speed, double mass, double loss, bool is_quality, double exponent,
                      double hertz) {
  PowerLaw law = is_quality ? PowerLaw::of_quality(speed, loss, hertz)
                            : PowerLaw{speed,
                                       loss > 0 ? loss * nepers_per_metre_in_db_per_cm * speed /
                                                      (2 * std::numbers::pi * hertz)
                                                : 0,
                                       1, hertz};
  law.power = exponent > 0 ? exponent : law.power;
  return {law, mass};
}

}  // namespace spillway::wave::keys
