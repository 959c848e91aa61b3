#include "solvers/wave/medium_checks.hpp"

#include <fmt/format.h>

#include "solvers/wave/dense_update.hpp"
#include "solvers/wave/property_rules.hpp"

namespace spillway::wave {
namespace {

void check_loss(const DeckValue& key, double loss) {
  constexpr double beyond_any_bone = 0.125;  // A Q of 4.
  constexpr double still_a_wave = 0.2361;    // A Q of 2.
  if (!key.key().ends_with(keys::absorption.name) || loss <= beyond_any_bone) {
    return;
  }
  const std::string problem = fmt::format(
      "it comes to {:.3g} dB in a wavelength at the reference_frequency, {}; check that this is in "
      "Hz, and divide dB/m by 100 or Np/m by 11.5",
      loss * 40 * std::numbers::pi / std::numbers::ln10,
      loss > still_a_wave ? "and the most is 12.9" : "more than in any tissue");
  if (loss > still_a_wave) {
    key.refuse(problem);
  }
  key.warn(problem);
}

void check_materials(const std::vector<DeckValue>& tables, const Medium& medium) {
  for (std::size_t label = 0; label < tables.size(); ++label) {
    const Fluid& fluid = medium.materials[label];

    if (const DeckValue key = tables[label][keys::density.name]) {
      warn_of_density(key, {fluid.density, fluid.density}, {.fastest = fluid.law.velocity});
    }
    if (const DeckValue key = tables[label][keys::absorption.name]) {
      check_loss(key, fluid.law.loss);
    }
  }
}

}  // namespace

void MediumRanges::take(const Fluid& fluid) {
  const PowerLaw& law = fluid.law;
  density = hull(density, {fluid.density, fluid.density});
  loss = hull(loss, {law.loss, law.loss});
  nepers = hull(nepers, {law.nepers_per_metre(), law.nepers_per_metre()});
  if (law.loss > 0) {
    power = hull(power, {law.power, law.power});
    frequency = hull(frequency, {law.frequency, law.frequency});
  }
}

void MediumRanges::take(const MediumRanges& other) {
  for (const auto member : {&MediumRanges::density, &MediumRanges::loss, &MediumRanges::nepers,
                            &MediumRanges::power, &MediumRanges::frequency}) {
    this->*member = hull(this->*member, other.*member);
  }
}

MediumRanges check_medium(const DeckValue& deck, const Medium& medium, Ranks& ranks) {
  const DeckValue wave = deck["wave"];
  for (const std::string_view name : {keys::power.name, keys::frequency.name}) {
    if (wave[name] && !medium.loss_key) {
      wave[name].warn("has no effect without absorption_db_per_cm or q");
    }
  }
  if (!medium.density_key && !medium.loss_key) {
    return {.density = {1, 1}, .loss = {0, 0}};
  }
  if (medium.image) {
    check_materials(deck["material"].list(), medium);
  }
  const MediumRanges ranges = wave.blame([&] {
    return medium.fluids.ranges<MediumRanges>(ranks,
                                              [&](MediumRanges& found, auto values, auto /*node*/) {
                                                found.take(medium.fluids.recipe(values));
                                              });
  });
  if (ranges.density.high > most_density_contrast * ranges.density.low) {
    medium.density_key->refuse(
        fmt::format("densities run from {:.4g} to {:.4g} kg/m^3, and may differ at most {:g} "
                    "times; check the units, and give air 1.2",
                    ranges.density.low, ranges.density.high, most_density_contrast));
  }
  if (!medium.image && medium.density_key) {
    warn_of_density(*medium.density_key, ranges.density, medium.speeds);
  }
  if (!medium.image && medium.loss_key) {
    check_loss(*medium.loss_key, ranges.loss.high);
  }
  return ranges;
}

}  // namespace spillway::wave
