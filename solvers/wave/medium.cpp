#include "solvers/wave/medium.hpp"

#include <fmt/format.h>

#include "io/field/mapped_volume.hpp"
#include "io/field/regridded_volume.hpp"
#include "io/field/shared_volume.hpp"
#include "io/formula/cell_means.hpp"
#include "solvers/wave/keys.hpp"
#include "solvers/wave/mixed_fields.hpp"
#include "solvers/wave/property_rules.hpp"

namespace spillway::wave {
namespace {

/// The rule of a table's key for loss. It refuses keys that do not go together.
const PropertyRule& loss_rule(const DeckValue& table, const DeckValue& wave) {
  const DeckValue absorption = table[keys::absorption.name];
  if (absorption && table[keys::quality.name]) {
    absorption.refuse("q is given too; keep one of them");
  }
  const bool absorbs = absorption && !(absorption.is_number() && absorption.number() == 0);
  if (absorbs && !table[keys::frequency.name] && !wave[keys::frequency.name]) {
    wave[keys::frequency.name].refuse(
        "missing; give the frequency in Hz at which absorption_db_per_cm holds, such as 1e6 for "
        "dB/(cm MHz)");
  }
  return table[keys::quality.name] ? keys::quality : keys::absorption;
}

/// The velocity, density, loss, power and frequency.
std::vector<Property> read_properties(const DeckValue& wave, const Grid& grid,
                                      const PropertyRule& loss) {
  std::array rules{keys::velocity, keys::density, loss, keys::power, keys::frequency};
  const std::array<std::optional<double>, rules.size()> usual{std::nullopt, 1, 0, 1, 1};
  std::vector<Property> properties;
  for (std::size_t i = 0; i < rules.size(); ++i) {
    properties.emplace_back(wave[rules[i].name], grid, rules[i], usual[i]);
  }
  // Means blur every face, which costs a contrast of density dearly. Beds whose faces all lie on
  // nodes do without them.
  if (properties[1].varies() && std::ranges::any_of(properties, &Property::is_averaged) &&
      std::ranges::none_of(properties,
                           [&](const Property& one) { return one.has_beds_between_nodes(grid); })) {
    for (std::size_t i = 0; i < rules.size(); ++i) {
      rules[i].averages = PropertyRule::never;
      properties[i] = properties[i].formula().empty()
                          ? std::move(properties[i])
                          : Property(wave[rules[i].name], grid, rules[i], usual[i]);
    }
  }
  return properties;
}

Medium read_fields(const DeckValue& wave, const Grid& grid, Ranks& ranks,
                   const std::function<void()>& before_long_census) {
  const PropertyRule& loss = loss_rule(wave, wave);
  const bool is_quality = &loss == &keys::quality;
  const std::vector<Property> properties = read_properties(wave, grid, loss);
  const Property& velocity = properties[0];
  std::vector<std::shared_ptr<Volume>> inputs;

  std::optional<ScanBox> scan;
  for (const Property& property : properties) {
    inputs.push_back(property.on(grid));
    scan = scan ? scan : property.file().whole;
  }
  mix_fields({velocity, properties[1], properties[2], is_quality}, grid, inputs);
  Fluids fluids{{VolumeSet(std::move(inputs)),
                 [is_quality, has_power = bool{wave[keys::power.name]},
                  has_frequency = bool{wave[keys::frequency.name]}](std::span<const double> own) {
                   return keys::fluid_of(own[0], own[1], own[2], is_quality, has_power ? own[3] : 0,
                                         has_frequency ? own[4] : 0);
                 }}};
  const auto given = [](const DeckValue& key) { return key ? std::optional(key) : std::nullopt; };
  if (velocity.file().model.cells() > most_census_cells ||
      ((wave[keys::density.name] || wave[loss.name]) &&
       cell_count(fluids.inputs.shape()) > most_census_cells)) {
    before_long_census();
  }
  // Later readings are of all at once, and could not name the key that is at fault.
  for (const Property& property : std::span(properties).subspan(1)) {
    property.key().blame([&] { census_of(property.samples(), ranks.portion()); });
  }
  Speeds speeds =
      census_of_speeds(velocity.key(), velocity.samples(), velocity.file().model, ranks);
  if (!doubt_reading(velocity.key(), velocity.file(), speeds.fastest)) {
    warn_of_units(velocity.key(), speeds.fastest);
  }
  return {std::move(fluids),
          std::move(speeds),
          velocity.key(),
          given(wave[keys::density.name]),
          given(wave[loss.name]),
          std::nullopt,
          {},
          spacing_keys_of(properties),
          std::ranges::any_of(properties, &Property::is_averaged),
          scan};
}

Fluid read_material(const DeckValue& table, const DeckValue& wave, bool has_densities) {
  const auto number = [&](const PropertyRule& rule, double usual) {
    const DeckValue key = table[rule.name] ? table[rule.name] : wave[rule.name];
    return key ? rule.number(key) : usual;
  };
  if (has_densities && !table[keys::density.name]) {
    table[keys::density.name].refuse(
        "missing, though another material has one; give each its own, in kg/m^3");
  }
  const PropertyRule& loss = loss_rule(table, wave);
  return keys::fluid_of(keys::velocity.number(table[keys::velocity.name]), number(keys::density, 1),
                        number(loss, 0), &loss == &keys::quality, number(keys::power, 0),
                        number(keys::frequency, 0));
}

/// Each node that a thin material crosses takes the mixture in its cell. Other faces stay sharp,
/// since a mixed node would weaken their echoes.
Fluids fluids_of_materials(const Image& image, const std::vector<Fluid>& materials,
                           const Grid& grid) {
  std::vector inputs{image.labels.values().volume};
  const bool mixes = std::ranges::count(image.averaged, true) > 0;
  for (std::size_t label = 0; label < materials.size() && mixes; ++label) {
    const formula::CellMeans region({Expression(image.regions[label]), grid},
                                    formula::MeanQuality::approximate);
    inputs.push_back(region.volume());
  }
  return {{VolumeSet(std::move(inputs)),
           [materials, thin = image.averaged](std::span<const double> own) {
             constexpr double sliver = 1e-8;  // Shapes overlap their neighbours by a little less.
             const std::span parts = own.subspan(1);
             for (std::size_t label = 0; label < parts.size(); ++label) {
               if (thin[label] && parts[label] > sliver) {
                 return mixture_of(materials, parts);
               }
             }
             return materials[static_cast<std::size_t>(own[0])];
           }}};
}

Medium read_materials(const DeckValue& deck, const std::vector<DeckValue>& tables, const Grid& grid,
                      Ranks& ranks, const std::function<void()>& before_long_census) {
  const auto first_with = [&](const KeyList& names) -> std::optional<DeckValue> {
    for (const DeckValue& table : tables) {
      if (const auto name = std::ranges::find_if(names, [&](auto one) { return bool{table[one]}; });
          name != names.end()) {
        return table[*name];
      }
    }
    return std::nullopt;
  };
  const std::optional<DeckValue> density_key = first_with({keys::density.name});
  std::vector<Fluid> materials(tables.size());
  std::ranges::transform(tables, materials.begin(), [&](const DeckValue& table) {
    return read_material(table, deck["wave"], density_key.has_value());
  });
  // What a slab of bone passes on is then out by about as much.
  constexpr double most_misfit = 0.03;
  const ThinRule rule{"its echo may be wrong",
                      [&](int label, ThinRule::Showing showing) {
                        if (showing == ThinRule::ragged) {
                          return ThinRule::needless;
                        }
                        tables[label].note(
                            "where it is too thin for the nodes, each whose cell it crosses takes "
                            "the mean of its parts");
                        return ThinRule::whole;
                      },
                      most_misfit};
  Image image = read_image(
      deck, tables, grid, [&](const Grid&, Index) { before_long_census(); }, rule);
  const auto velocities = mapped(
      std::make_unique<SharedVolume>(image.labels.values().volume),
      [&](double label) { return materials[static_cast<std::size_t>(label)].law.velocity; }, {});
  Speeds speeds = census_of_speeds(image.labels.key(), *velocities, grid, ranks);
  for (std::size_t label = 0; label < tables.size(); ++label) {
    if (image.averaged[label]) {
      speeds.slowest = std::min(speeds.slowest, materials[label].law.velocity);
      speeds.fastest = std::max(speeds.fastest, materials[label].law.velocity);
    }
    warn_of_units(tables[label][keys::velocity.name], materials[label].law.velocity);
  }
  Fluids fluids = fluids_of_materials(image, materials, grid);
  const bool mixes = std::ranges::count(image.averaged, true) > 0;
  return {std::move(fluids),
          std::move(speeds),
          image.labels.key(),
          density_key,
          first_with({keys::absorption.name, keys::quality.name}),
          std::move(image),
          std::move(materials),
          {},
          mixes,
          scan_box_of(deck, grid)};
}

}  // namespace

std::optional<FileOutline> medium_outline(const DeckValue& deck) {
  return deck["image"]
             ? image_outline(deck["image"])
             : first_model_outline(deck["wave"], property_keys().with(shared_keys().keys));
}

Medium read_medium(const DeckValue& deck, const Grid& grid, Ranks& ranks,
                   const std::function<void()>& before_long_census) {
  const std::vector<DeckValue> tables =
      property_tables(deck["wave"], deck, property_keys(), shared_keys());
  return has_materials(deck) ? read_materials(deck, tables, grid, ranks, before_long_census)
                             : read_fields(deck["wave"], grid, ranks, before_long_census);
}

}  // namespace spillway::wave
