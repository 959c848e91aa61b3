#pragma once

#include "solvers/sections/image.hpp"

namespace spillway::heat {

/// Pennes' blood flow, which takes each cell towards the blood's temperature.
struct Perfusion {
  double blood_temperature;
  double blood_capacity;      ///< J/(m^3 K)
  std::vector<double> rates;  ///< By label, in 1/s. With a field, they are the most that it has.
  std::optional<InputField> field;

  /// In W/(m^3 K), at most.
  double most_conductance(std::size_t label) const { return blood_capacity * rates[label]; }
};

/// `tables` are those of the image's materials. There is none if no blood flows anywhere.
std::optional<Perfusion> read_perfusion(const DeckValue& heat, const std::vector<DeckValue>& tables,
                                        const Grid& grid, const std::optional<Image>& image);

/// What a deck of living tissue writes for 0 degrees Celsius. Unless it names its unit, the
/// `typical` temperature tells, since no tissue lives at 200 degrees Celsius or at 200 K.
double freezing_point(const DeckValue& heat, double typical);

/// Sets the blood's temperature, if the deck does not, on the scale of a `typical` one.
void settle_blood_temperature(const DeckValue& heat, std::optional<double> typical,
                              Perfusion& perfusion);

}  // namespace spillway::heat
