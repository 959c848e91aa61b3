#include "solvers/elastic/medium.hpp"

#include "solvers/elastic/keys.hpp"
#include "solvers/elastic/medium_checks.hpp"
#include "solvers/elastic/mixture.hpp"

namespace spillway::elastic {
namespace {

constexpr double largest = std::numeric_limits<double>::max();
constexpr std::string_view speed_demand = "every speed must be from 0 to 1e12 m/s";
constexpr std::string_view quality_demand =
    "every quality factor must be a finite number, 4 or more; give a large one for no loss";

/// In the order of a Rock.
constexpr std::array<PropertyRule, 5> rules{
    {{"vp", " in m/s", 0, 1e12, speed_demand, 1, PropertyRule::left_to_equation, true},
     {"vs", " in m/s", 0, 1e12, speed_demand, 1, PropertyRule::left_to_equation, true},
     {"density", " in kg/m^3", 0, 1e12, "every density must be from 0 to 1e12 kg/m^3", 1,
      PropertyRule::left_to_equation},
     {"qp", "", 0, largest, quality_demand, 1, PropertyRule::left_to_equation},
     {"qs", "", 0, largest, quality_demand, 1, PropertyRule::left_to_equation}}};

Medium read_fields(const DeckValue& section, const Grid& grid, Ranks& ranks,
                   const std::function<void()>& before_long_census) {
  std::vector<Property> properties;
  std::optional<ScanBox> scan;
  for (const PropertyRule& rule : rules) {
    const Property& property = properties.emplace_back(
        section[rule.name], grid, rule,
        rule.name.starts_with('q') ? std::optional(lossless) : std::nullopt);
    scan = scan ? scan : property.file().whole;
  }
  Rocks rocks = section.blame([&] { return mix_fields(properties, grid); });
  if (cell_count(rocks.inputs.shape()) > most_census_cells) {
    before_long_census();
  }
  // Later readings are of all at once, and could not name the key that is at fault.
  for (const Property& property : properties) {
    const Census found =
        property.key().blame([&] { return census_of(property.samples(), ranks.portion()); });
    if (&property == &properties.front()) {
      doubt_reading(property.key(), property.file(), ranks.most(found.max));
    }
  }
  const Inventory inventory = section.blame([&] { return inventory_of(rocks, Rock::of, ranks); });
  check_inventory(section, inventory, grid);
  return {std::move(rocks),
          section,
          inventory,
          section["qp"] ? std::optional(section["qp"]) : std::nullopt,
          std::nullopt,
          {},
          spacing_keys_of(properties),
          scan};
}

Rock read_material(const DeckValue& table) {
  const auto is_zero = [](const DeckValue& key) { return key.is_number() && key.number() == 0; };
  const bool is_void = is_zero(table["density"]) || (is_zero(table["vp"]) && !table["vs"]);
  std::array values{0.0, 0.0, 0.0, lossless, lossless};
  for (std::size_t i = 0; i < rules.size(); ++i) {
    if (const DeckValue key = table[rules[i].name]; key || (values[i] == 0 && !is_void)) {
      values[i] = rules[i].number(key);
    }
  }
  return Rock::of(values);
}

Medium read_materials(const DeckValue& deck, const std::vector<DeckValue>& tables, const Grid& grid,
                      Ranks& ranks, const std::function<void()>& before_long_census) {
  std::vector<Rock> materials;
  std::vector<bool> is_void;
  std::optional<DeckValue> loss_key;
  for (const DeckValue& table : tables) {
    const Rock& rock = materials.emplace_back(read_material(table));
    check_material(table, rock);
    is_void.push_back(rock.matter() == Matter::empty);
    loss_key = !loss_key && table["qp"] ? table["qp"] : loss_key;
  }
  const bool all_solid = std::ranges::all_of(
      materials, [](const Rock& rock) { return rock.matter() == Matter::solid; });
  const ThinRule rule{
      "its echo may be wrong", [&](int label, ThinRule::Showing /*showing*/) {
        const Matter matter = materials[label].matter();
        tables[label].note(
            materials[label].is_dense()
                ? "where it is too thin for the nodes, each whose cell it crosses takes the mean "
                  "of "
                  "its parts"
                : "where it is too thin for the nodes, it empties each whose cell it crosses");
        return matter == Matter::solid && !all_solid ? ThinRule::partial : ThinRule::whole;
      }};
  Image image = read_image(
      deck, tables, grid, [&](const Grid&, Index) { before_long_census(); }, rule);
  const DeckValue key = image.labels.key();
  Rocks rocks =
      mix_materials(materials, image.labels.values().volume, image.regions, image.averaged, grid);
  const Inventory inventory = key.blame([&] {
    return inventory_of(
        rocks, [&](auto own) { return materials[static_cast<std::size_t>(own[0])]; }, ranks);
  });
  return {
      std::move(rocks),       key, inventory, loss_key, std::move(image), std::move(is_void), {},
      scan_box_of(deck, grid)};
}

}  // namespace

std::optional<FileOutline> medium_outline(const DeckValue& deck) {
  return deck["image"] ? image_outline(deck["image"])
                       : first_model_outline(deck["elastic"], property_keys());
}

Medium read_medium(const DeckValue& deck, const Grid& grid, Ranks& ranks,
                   const std::function<void()>& before_long_census) {
  const std::vector<DeckValue> tables = property_tables(deck["elastic"], deck, property_keys());
  Medium medium = has_materials(deck)
                      ? read_materials(deck, tables, grid, ranks, before_long_census)
                      : read_fields(deck["elastic"], grid, ranks, before_long_census);
  if (medium.inventory.has_only(Matter::empty)) {
    medium.key.refuse("every node is void; give some a density and a vp above 0");
  }
  return medium;
}

}  // namespace spillway::elastic
