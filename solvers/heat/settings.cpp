#include "solvers/heat/settings.hpp"

#include "solvers/sections/boundary.hpp"
#include "solvers/sections/grid_section.hpp"

namespace spillway::heat {
namespace {

enum FaceType : std::size_t { insulated, fixed, flux, convective, periodic };

std::vector<Face> read_faces(const DeckValue& section, const Grid& grid) {
  const std::vector<FaceKind> kinds{{"insulated", {}},
                                    {"fixed", {"value"}},
                                    {"flux", {"value"}},
                                    {"convective", {"coefficient", "ambient"}},
                                    {"periodic", {}}};
  std::vector<Face> faces;
  for (const FaceEntry& entry : read_boundary(section, kinds, grid)) {
    Face& face = faces.emplace_back(Face{entry.table});
    face.periodic = entry.kind == periodic;
    if (entry.kind == fixed) {
      face.temperature.emplace(entry.table["value"]);
    } else if (entry.kind == flux) {
      face.flux.emplace(entry.table["value"]);
    } else if (entry.kind == convective) {
      face.film.emplace(entry.table["coefficient"], std::nullopt, Signal::Sign::non_negative);
      face.temperature.emplace(entry.table["ambient"]);
      face.film_times_temperature = face.film->times(*face.temperature);
    }
  }
  return faces;
}

std::optional<Triple<Index>> shape_from_files(const DeckValue& deck) {
  if (deck["image"]) {
    return image_shape(deck["image"]);
  }
  const std::optional<Triple<Index>> shape = field_file_shape(deck["heat"]["initial"]);
  return shape ? shape : field_file_shape(deck["heat"]["source"]);
}

/// The tables that give each material's properties.
std::vector<DeckValue> property_tables(const DeckValue& deck) {
  const KeyList properties{"conductivity", "heat_capacity"};
  if (!deck["image"]) {
    if (deck["material"]) {
      deck["material"].refuse("materials need an [image] that says where they lie; add one");
    }
    return {deck["heat"]};
  }
  for (const std::string_view name : properties) {
    if (const DeckValue key = deck["heat"][name]) {
      key.refuse("with an [image], each [[material]] gives this; remove it here");
    }
  }
  return material_tables(deck, properties);
}

bool lists_void(const std::vector<Material>& materials) {
  return std::ranges::count(materials, 0.0, &Material::conductivity) > 0;
}

/// Errors in space and in time together may cost 0.1% of the energy.
formula::CentreTolerance source_tolerance(const Signal& history, bool beside_void) {
  const double sum = 9e-4 - (history.varies() ? Signal::rate_tolerance : 0);
  // Void takes none of the heat, so errors there cannot make up for those in matter.
  return {sum, sum, beside_void ? sum : 0.1};
}

}  // namespace

FaceValues Face::over(Step step) const {
  FaceValues values;
  if (flux) {
    values.flux = flux->rate_over(step);
  }
  if (temperature) {
    values.temperature = temperature->level_over(step);
  }
  if (film) {
    values.film = film->level_over(step);
    // Only the temperature while a brief film lasts counts.
    if (temperature->varies() && values.film > 0 && values.film != film->at(step.start)) {
      values.temperature = film_times_temperature->mean_over(step) / values.film;
    }
  }
  return values;
}

std::vector<const Signal*> Face::signals() const {
  std::vector<const Signal*> all;
  for (const std::optional<Signal>* signal : {&temperature, &film, &flux}) {
    if (*signal) {
      all.push_back(&**signal);
    }
  }
  return all;
}

bool Settings::has_void() const {
  for (std::size_t label = 0; label < materials.size(); ++label) {
    if (is_void(label) && image->materials[label].share > 0) {
      return true;
    }
  }
  return false;
}

std::vector<const Signal*> Settings::signals() const {
  std::vector<const Signal*> all{&source_history};
  for (const Face& face : faces) {
    std::ranges::copy(face.signals(), std::back_inserter(all));
  }
  return all;
}

Settings read_settings(const DeckValue& deck) {
  const DeckValue heat = deck["heat"].allow_only(
      {"conductivity", "heat_capacity", "initial", "source", "source_history"});
  const Grid grid = read_grid(deck["grid"], [&] { return shape_from_files(deck); });
  const std::vector<DeckValue> tables = property_tables(deck);
  std::vector<Material> materials;
  materials.reserve(tables.size());
  for (const DeckValue& table : tables) {
    materials.push_back({table["conductivity"].non_negative(), table["heat_capacity"].positive()});
  }
  if (heat["source_history"] && !heat["source"]) {
    heat["source_history"].warn("has no effect without heat.source");
  }
  std::vector<Face> faces = read_faces(deck["boundary"], grid);
  const Signal history(heat["source_history"], 1);
  const bool beside_void = materials.size() > 1 && lists_void(materials);
  return {grid,
          std::move(materials),
          deck["image"] ? std::optional(read_image(deck, tables, grid)) : std::nullopt,
          read_level(heat["initial"], grid),
          read_density(heat["source"], grid, source_tolerance(history, beside_void)),
          history,
          std::move(faces)};
}

}  // namespace spillway::heat
