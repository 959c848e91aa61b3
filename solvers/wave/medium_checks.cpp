#include "solvers/wave/medium_checks.hpp"

#include <fmt/format.h>

#include "solvers/wave/dense_update.hpp"
#include "solvers/wave/property_rules.hpp"

namespace spillway::wave {
namespace {

MediumRanges ranges_of(const Fluids& fluids, Ranks& ranks) {
  const Triple<Index>& shape = fluids.inputs.shape();
  const std::vector<Block> blocks = blocks_of(shape, ranks.portion().of(shape[1] * shape[2]));
  MediumRanges own;
  Scan scan(std::ssize(blocks));
  for (const Block& block : blocks) {
    std::vector<MediumRanges> rows(block.rows());
    fluids.inputs.visit(block, [&](Index row, Range /*columns*/, std::span<const double> values) {
      rows[row].take(fluids.recipe(values));
    });
    for (const MediumRanges& row : rows) {
      own.take(row);
    }
    scan.advance(1);
  }
  MediumRanges all;
  for (const MediumRanges& other : ranks.values(own)) {
    all.take(other);
  }
  return all;
}

void check_density(const DeckValue& key, const MediumRanges& ranges, const Speeds& speeds) {
  constexpr double denser_than_osmium = 23'000;
  constexpr double of_air = 1.2;  // A model may give air a liquid's velocity, to save nodes.
  const double most = ranges.density.high;
  if (ranges.is_in_grams(speeds)) {
    key.warn(fmt::format(
        "it is at most {:.4g} kg/m^3 at up to {:.4g} m/s, which looks like g/cm^3; multiply by "
        "1000{}",
        most, speeds.fastest,
        key.is_table() && !key["formula"] ? ", with scale = 1000 beside the file" : ""));
  } else if (const double least = ranges.density.low;
             least < 25 && std::abs(least - of_air) > 0.1 && speeds.slowest > 1350) {
    key.warn(fmt::format(
        "it falls to {:.4g} kg/m^3, though no velocity is a gas's; check that no part is in g/cm^3",
        least));
  } else if (most > denser_than_osmium) {
    key.warn(
        fmt::format("it is up to {:.4g} kg/m^3, more than in any solid; check the units", most));
  }
}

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
    MediumRanges own;
    own.take(fluid);
    if (const DeckValue key = tables[label][keys::density.name]) {
      check_density(key, own, {.fastest = fluid.law.velocity});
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
  const MediumRanges ranges = wave.blame([&] { return ranges_of(medium.fluids, ranks); });
  if (ranges.density.high > most_density_contrast * ranges.density.low) {
    medium.density_key->refuse(
        fmt::format("densities run from {:.4g} to {:.4g} kg/m^3, and may differ at most {:g} "
                    "times; check the units, and give air 1.2",
                    ranges.density.low, ranges.density.high, most_density_contrast));
  }
  if (!medium.image && medium.density_key) {
    check_density(*medium.density_key, ranges, medium.speeds);
  }
  if (!medium.image && medium.loss_key) {
    check_loss(*medium.loss_key, ranges.loss.high);
  }
  return ranges;
}

}  // namespace spillway::wave
