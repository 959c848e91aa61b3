#include "solvers/heat/settings.hpp"

#include <fmt/format.h>

#include "solvers/heat/voids.hpp"
#include "solvers/sections/averaged_field.hpp"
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
    Face& face = faces.emplace_back();
    face.periodic = entry.kind == periodic;
    if (entry.kind == fixed) {
      face.temperature.emplace(entry.table["value"]);
    } else if (entry.kind == flux) {
      face.flux.emplace(entry.table["value"]);
    } else if (entry.kind == convective) {
      face.film.emplace(entry.table["coefficient"], std::nullopt, Signal::Sign::non_negative);
      face.temperature.emplace(entry.table["ambient"]);
    }
  }
  return faces;
}

std::optional<FileOutline> grid_file(const DeckValue& deck) {
  if (deck["image"]) {
    return image_outline(deck["image"]);
  }
  return field_file_outline(
      deck["heat"][deck["heat"]["initial"].is_table() ? "initial" : "source"]);
}

InputField read_source(const DeckValue& key, const Grid& grid, std::optional<Image>& image,
                       const std::vector<Material>& materials, const Signal& history) {
  constexpr double as_light_as_gas = 2e-3;
  const double heaviest = std::ranges::max(materials, {}, &Material::heat_capacity).heat_capacity;
  std::vector<bool> empty(materials.size());
  std::transform(materials.begin(), materials.end(), empty.begin(), [&](const Material& one) {
    return one.conductivity == 0 || one.heat_capacity < as_light_as_gas * heaviest;
  });
  // Errors in space and in time together may cost 0.1% of the energy.
  const double sum = 9e-4 - (history.varies() ? Signal::rate_tolerance : 0);
  const bool beside_void =
      materials.size() > 1 && std::ranges::count(materials, 0.0, &Material::conductivity) > 0;
  // Void takes none of the heat, so errors there cannot make up for those in matter.
  return read_density(key, grid, image, empty, {sum, sum, beside_void ? sum : 0.1});
}

/// Sets what a face's values over a step need to know of the grid behind it.
void connect_face(Settings& settings, int number) {
  Face& face = settings.faces[number];
  face.resting_temperature = settings.initial.census().mean;
  if (!face.film || !face.film->varies()) {
    return;
  }
  const double conductivity = conductivity_on_face(settings, number);
  face.half_cell_resistance =
      conductivity > 0 ? settings.grid.spacing[number / 2] / (2 * conductivity) : 0;
  face.conductance = face.film->derived(
      fmt::format("{0} / (1 + {0} * {1})", face.film->text(), face.half_cell_resistance));
  face.drive = face.film->derived(face.conductance->text() + " * " + face.temperature->text());
}

}  // namespace

FaceValues Face::over(const Clock& clock, Index number) const {
  const Step step = clock.step(number);
  FaceValues values;
  if (flux) {
    values.flux = flux->rate_over(step);
  }
  if (temperature) {
    values.temperature = temperature->level_over(clock, number, resting_temperature);
  }
  if (film) {
    values.film = film->level_over(clock, number, 0);
  }
  if (conductance && values.film > 0 && values.film != film->at(step.start)) {
    // However strong a brief film is, its heat must still cross half a cell.
    const double mean = conductance->mean_over(step);
    values.film = mean / std::max(1 - mean * half_cell_resistance, 1e-12);
    if (temperature->varies() && mean > 0) {  // Only the temperature while it lasts counts.
      values.temperature = drive->mean_over(step) / mean;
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
    if (is_void(label) && image->materials[label].fraction > 0) {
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

Settings read_settings(const DeckValue& deck, const EarlyCheck& check_early) {
  const DeckValue heat = deck["heat"].allow_only(
      {"conductivity", "heat_capacity", "initial", "source", "source_history"});
  const Grid grid = read_grid(deck["grid"], [&] { return grid_file(deck); });
  const std::vector<DeckValue> tables =
      property_tables(heat, deck, {"conductivity", "heat_capacity"});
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
  check_time_keys(deck["time"]);
  std::optional<Image> image = has_materials(deck)
                                   ? std::optional(read_image(deck, tables, grid, check_early))
                                   : std::nullopt;
  InputField initial = read_level(heat["initial"], grid, image);
  InputField source = read_source(heat["source"], grid, image, materials, history);
  Settings settings{
      grid,    std::move(materials), std::move(image), std::move(initial), std::move(source),
      history, std::move(faces)};
  for (int face = 0; face < std::ssize(settings.faces); ++face) {
    connect_face(settings, face);
  }
  return settings;
}

}  // namespace spillway::heat
