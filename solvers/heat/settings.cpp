#include "solvers/heat/settings.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "io/field/labelled_volume.hpp"
#include "io/formula/expression_volume.hpp"
#include "solvers/heat/keys.hpp"
#include "solvers/heat/voids.hpp"
#include "solvers/sections/averaged_field.hpp"
#include "solvers/sections/grid_section.hpp"
#include "solvers/sections/input_volume.hpp"

namespace spillway::heat {
namespace {

std::optional<FileOutline> grid_file(const DeckValue& deck) {
  if (deck["image"]) {
    return image_outline(deck["image"]);
  }
  const DeckValue key = deck["heat"][deck["heat"]["initial"].is_table() ? "initial" : "source"];
  return key.is_table() && !varies_in_time(key) ? field_file_outline(key) : std::nullopt;
}

Method read_method(const DeckValue& deck) {
  const DeckValue heat = deck["heat"];
  if (heat["steady"] && heat["steady"].boolean()) {
    for (const char* name : {"time", "statistic"}) {
      if (deck[name]) {
        deck[name].refuse("a steady solve has no time; remove this, or heat.steady");
      }
    }
    return Method::steady;
  }
  for (const char* name : {"tolerance", "max_iterations"}) {
    if (heat[name]) {
      heat[name].refuse("only a steady solve has one; remove it, or set heat.steady = true");
    }
  }
  check_time_keys(deck["time"], time_keys());
  const DeckValue key = deck["time"]["method"];
  return key ? static_cast<Method>(key.choice(time_keys()["method"])) : Method::euler;
}

std::optional<double> read_absolute_zero(const DeckValue& key, const std::vector<Face>& faces) {
  const Schema& units = section_keys()["temperature_unit"];
  constexpr std::array zeros{0.0, -273.15};
  for (const Face& face : faces) {
    if (face.emissivity && !key) {
      key.refuse(
          R"(missing; radiation needs to know if temperatures are in "kelvin" or "celsius")");
    }
    const std::string unit = face.temperature ? face.temperature->signal.table_unit() : "";
    if (unit.starts_with('w')) {
      face.temperature->signal.key().refuse(
          "the table holds a power or a flux; name its column of temperatures in 'columns'");
    }
    if (key && (unit == "k" || unit.ends_with('c')) && (unit == "k") != (key.choice(units) == 0)) {
      face.temperature->signal.key().refuse(
          fmt::format("the table is in {}, but heat.temperature_unit is not; convert one of them",
                      units.options[unit == "k" ? 0 : 1]));
    }
  }
  return key ? std::optional(zeros[key.choice(units)]) : std::nullopt;
}

/// The start of the first perfused material that has its own.
std::optional<double> tissue_level(const Perfusion& perfusion,
                                   const std::vector<DeckValue>& tables) {
  for (std::size_t label = 0; label < tables.size(); ++label) {
    if (perfusion.rates[label] > 0 && tables[label]["initial"].is_number()) {
      return tables[label]["initial"].number();
    }
  }
  return std::nullopt;
}

std::optional<double> outlet_level(const std::vector<Face>& faces) {
  const auto face = std::ranges::find_if(faces, &Face::is_outlet);
  return face != faces.end() ? std::optional(face->temperature->range(0).middle()) : std::nullopt;
}

/// Unless the deck says otherwise, tissue starts as warm as its blood, and a steady solve among the
/// temperatures that its faces hold.
InputField read_ground_level(const DeckValue& key, const Grid& grid, std::optional<Image>& image,
                             const std::vector<Face>& faces, Method method,
                             const std::optional<Perfusion>& perfusion) {
  double sum = perfusion ? perfusion->blood_temperature : 0;
  int count = perfusion ? 1 : 0;
  for (const Face& face : faces) {
    if (face.is_outlet() && !key && method == Method::steady) {
      sum += face.temperature->range(0).middle();
      ++count;
    }
  }
  if (key || count == 0) {
    return read_level(key, grid, image);
  }
  const formula::GridFormula level(Expression(fmt::format("{}", sum / count)), grid);
  return formula_field(key, level, std::make_unique<ExpressionVolume>(level));
}

/// Gives the materials that have an `initial` their own, and sets their `starts`.
InputField with_own_levels(InputField ground, const std::vector<DeckValue>& tables,
                           const Grid& grid, std::optional<Image>& image,
                           std::vector<Census>& starts) {
  std::vector<LabelledVolume::Part> parts;
  for (int label = 0; label < std::ssize(tables); ++label) {
    if (const DeckValue key = tables[label]["initial"]) {
      const InputField own = read_level(key, grid, image);
      starts[label] = own.extremes();
      parts.push_back({label, own.values().volume});
    }
  }
  if (parts.empty()) {
    return ground;
  }
  return finite_field(
      ground.key(),
      std::make_unique<LabelledVolume>(ground.values().volume, image->labels.values().volume,
                                       std::move(parts), LabelledVolume::Change::replace),
      grid);
}

std::vector<Material> typical_materials(const std::vector<MaterialLaws>& laws,
                                        const std::vector<Census>& starts) {
  std::vector<Material> materials;
  double heaviest = 0;
  for (const MaterialLaws& own : laws) {
    const auto typical = [&](const Property& property) {
      const double value = property.at(starts[materials.size()].mean);
      return !property.varies() || (value > 0 && std::isfinite(value)) ? value : 1;
    };
    materials.push_back({std::max({typical(own.conductivity[0]), typical(own.conductivity[1]),
                                   typical(own.conductivity[2])}),
                         typical(own.heat_capacity)});
    heaviest = std::max(heaviest, materials.back().heat_capacity);
  }
  for (std::size_t label = 0; label < laws.size(); ++label) {
    if (!laws[label].table["heat_capacity"]) {  // It must not set the scale of the others.
      materials[label].heat_capacity = heaviest;
    }
  }
  return materials;
}

void connect_faces(Settings& settings) {
  for (int number = 0; number < surface_count; ++number) {
    Face& face = settings.faces[number];
    face.resting_temperature = settings.initial.census().mean;
    face.weigh_ambient(settings.grid, number < face_count ? std::optional(number) : std::nullopt,
                       settings.absolute_zero.value_or(0));
    if (face.has_varying_film() && number == exposed_surface) {
      face.connect(std::ranges::max(settings.materials, {}, &Material::conductivity).conductivity,
                   std::ranges::min(settings.grid.spacing));
    } else if (face.has_varying_film()) {
      face.connect(conductivity_on_face(settings, number), settings.grid.spacing[number / 2]);
    }
  }
}

/// A field's unit may be left over from before it was converted, so this only warns.
void doubt_scale(const DeckValue& initial, std::optional<double> absolute_zero) {
  if (!absolute_zero || !initial["file"] || initial["formula"]) {
    return;
  }
  const std::string unit = open_input(initial).header.unit;
  const KeyList others = *absolute_zero == 0
                             ? KeyList{"degc", "celsius", "degree_celsius", "degrees_celsius"}
                             : KeyList{"k", "kelvin"};
  if (std::ranges::count(others, lower_case(unit)) > 0) {
    initial.warn(fmt::format(
        R"({} is in {}, but heat.temperature_unit is not; give it formula = "value {} 273.15", or "value" if it is right so)",
        initial["file"].text(), unit, *absolute_zero == 0 ? '+' : '-'));
  }
}

}  // namespace

bool Settings::has_void() const {
  for (std::size_t label = 0; label < materials.size(); ++label) {
    if (is_void(label) && image->materials[label].fraction > 0) {
      return true;
    }
  }
  return false;
}

std::vector<int> Settings::solids() const {
  std::vector<int> labels;
  for (int label = 0; label < std::ssize(materials); ++label) {
    if (!is_void(label) && (!image || image->materials[label].fraction > 0)) {
      labels.push_back(label);
    }
  }
  return labels;
}

unsigned Settings::driven_faces(const Layout& layout) const {
  unsigned driven = 0;
  for (int face = 0; face < face_count; ++face) {
    driven |= (faces[layout.user_face(face)].drives() ? 1U : 0U) << face;
  }
  return driven;
}

bool Settings::is_plain() const {
  return method == Method::euler && !wants_balance && !perfusion && contacts.empty() &&
         sources.is_plain() && !faces[exposed_surface].drives() &&
         std::ranges::all_of(faces, &Face::is_plain) &&
         std::ranges::all_of(laws, &MaterialLaws::is_plain);
}

std::vector<const Signal*> Settings::signals() const {
  std::vector<const Signal*> all = sources.signals();
  for (const Face& face : faces) {
    for (const Drive* term : face.terms()) {
      if (term != nullptr) {
        all.push_back(&term->signal);
      }
    }
  }
  return all;
}

std::vector<const Pattern*> Settings::patterns() const {
  std::vector<const Pattern*> all{sources.moving ? sources.moving->pattern.get() : nullptr};
  for (const Face& face : faces) {
    std::ranges::copy(face.patterns(), std::back_inserter(all));
  }
  std::erase(all, nullptr);
  return all;
}

Settings read_settings(const DeckValue& deck, const EarlyCheck& check_early) {
  const DeckValue heat = deck["heat"].allow_only(section_keys());
  const Grid grid = read_grid(deck["grid"], [&] { return grid_file(deck); });
  const std::vector<DeckValue> tables =
      property_tables(heat, deck, property_keys(), material_additions());
  std::vector<MaterialLaws> laws =
      read_material_laws(tables, heat["steady"] && heat["steady"].boolean());
  std::vector<double> contacts = read_contacts(deck["contact"], laws);
  std::vector<Face> faces = read_faces(deck["boundary"], grid);
  const std::optional<double> absolute_zero = read_absolute_zero(heat["temperature_unit"], faces);
  doubt_scale(heat["initial"], absolute_zero);
  for (const DeckValue& table : has_materials(deck) ? tables : std::vector<DeckValue>{}) {
    doubt_scale(table["initial"], absolute_zero);
  }
  const Signal history(heat["source_history"], 1);
  const Method method = read_method(deck);
  std::optional<Image> image = has_materials(deck)
                                   ? std::optional(read_image(deck, tables, grid, check_early))
                                   : std::nullopt;
  const std::vector<DeckValue> own_tables = image ? tables : std::vector<DeckValue>{};
  std::optional<Perfusion> perfusion = read_perfusion(heat, own_tables, grid, image);
  const std::optional<double> tissue =
      perfusion ? tissue_level(*perfusion, own_tables) : std::nullopt;
  if (perfusion && !heat["initial"]) {
    settle_blood_temperature(heat, tissue ? tissue : outlet_level(faces), *perfusion);
  }
  InputField ground = read_ground_level(heat["initial"], grid, image, faces, method, perfusion);
  if (perfusion && heat["initial"]) {
    settle_blood_temperature(heat, tissue.value_or(ground.census().mean), *perfusion);
  }
  std::vector<Census> starts(laws.size(), ground.extremes());
  InputField initial = with_own_levels(std::move(ground), own_tables, grid, image, starts);
  std::vector<Material> materials = typical_materials(laws, starts);
  Sources sources = read_sources(heat, history, own_tables, materials, grid, image);
  Settings settings{grid,
                    method,
                    std::move(materials),
                    std::move(laws),
                    std::move(starts),
                    std::move(image),
                    std::move(initial),
                    std::move(sources),
                    std::move(faces),
                    std::move(contacts),
                    absolute_zero,
                    heat["balance"] && heat["balance"].boolean(),
                    std::move(perfusion)};
  connect_faces(settings);
  return settings;
}

}  // namespace spillway::heat
