#include "solvers/heat/face.hpp"

#include <fmt/format.h>

#include "solvers/heat/keys.hpp"
#include "solvers/sections/boundary.hpp"

namespace spillway::heat {
namespace {

enum FaceType : std::size_t { insulated, fixed, flux, convective, surface, periodic };

Face read_face(const FaceEntry& entry, const Grid& grid, std::optional<int> number) {
  const DeckValue& table = entry.table;
  const auto read = [&](const char* name, Signal::Sign sign = Signal::Sign::any) {
    return entry.kind != surface || table[name]
               ? std::optional(read_drive(table[name], grid, number, sign))
               : std::nullopt;
  };
  Face face{.periodic = entry.kind == periodic};
  if (entry.kind == fixed || entry.kind == flux) {
    (entry.kind == fixed ? face.temperature : face.flux) = read("value");
  }
  if (entry.kind == convective || entry.kind == surface) {
    face.film = read("coefficient", Signal::Sign::non_negative);
  }
  if (entry.kind == surface) {
    face.flux = read("flux");
    face.emissivity = read("emissivity", Signal::Sign::non_negative);
    if (!face.film && !face.flux && !face.emissivity) {
      table.refuse("give a surface any of flux, coefficient and emissivity");
    }
    if (face.emissivity && face.emissivity->signal.is_zero()) {
      face.emissivity.reset();
    }
  }
  if (face.film || face.emissivity) {
    face.temperature = read_drive(table["ambient"], grid, number);
  }
  return face;
}

}  // namespace

std::array<const Drive*, 4> Face::terms() const {
  const auto pointer = [](const std::optional<Drive>& term) { return term ? &*term : nullptr; };
  return {pointer(temperature), pointer(film), pointer(flux), pointer(emissivity)};
}

std::array<const Pattern*, face_patterns> Face::patterns() const {
  const auto own = [](const std::optional<Drive>& term) {
    return term ? term->pattern.get() : nullptr;
  };
  return {weighted_temperature ? weighted_temperature.get() : own(temperature), own(film),
          own(flux), own(emissivity), irradiation.get()};
}

void Face::weigh_ambient(const Grid& grid, std::optional<int> number, double absolute_zero) {
  if (!temperature || !temperature->pattern) {
    return;
  }
  const Pattern& ambient = *temperature->pattern;
  const auto times = [&](const Drive& weight, const std::string& text) {
    return std::make_shared<const Pattern>(
        ambient.key(),
        fmt::format("({}) * ({})", weight.pattern ? weight.pattern->text() : "1", text), grid,
        number);
  };
  if (film && film->pattern) {
    weighted_temperature = times(*film, ambient.text());
  }
  if (emissivity) {
    irradiation =
        times(*emissivity, fmt::format("(({}) - ({}))^4", ambient.key().text(), absolute_zero));
  }
}

bool Face::is_plain() const {
  return !emissivity && !(flux && film) && std::ranges::none_of(terms(), [](const Drive* term) {
    return term != nullptr && term->pattern;
  });
}

bool Face::has_varying_film() const {
  return film && film->signal.varies() && !film->pattern && !film->signal.is_table() &&
         !temperature->signal.is_table();
}

void Face::connect(double conductivity, double spacing) {
  half_cell_resistance = conductivity > 0 ? spacing / (2 * conductivity) : 0;
  conductance = film->signal.derived(
      fmt::format("{0} / (1 + {0} * {1})", film->signal.text(), half_cell_resistance));
  film_drive = film->signal.derived(conductance->text() + " * " + temperature->signal.text());
}

FaceValues Face::over(const Clock& clock, Index number) const {
  const Step step = clock.step(number);
  FaceValues values{.film = is_fixed() ? HUGE_VAL : 0};
  if (flux) {
    values.flux = flux->pattern ? flux->signal.mean_over(step) : flux->signal.rate_over(step);
  }
  if (temperature) {
    values.temperature = temperature->pattern
                             ? temperature->signal.mean_over(step)
                             : temperature->signal.level_over(clock, number, resting_temperature);
  }
  if (film) {
    values.film = film->signal.level_over(clock, number, 0);
  }
  if (emissivity) {
    values.emissivity = emissivity->signal.mean_over(step);
  }
  if (conductance && values.film > 0 && values.film != film->signal.at(step.start)) {
    // However strong a brief film is, its heat must still cross half a cell.
    const double mean = conductance->mean_over(step);
    values.film = mean / std::max(1 - mean * half_cell_resistance, 1e-12);
    if (temperature->signal.varies() && mean > 0) {  // Only the temperature while it lasts counts.
      values.temperature = film_drive->mean_over(step) / mean;
    }
  }
  return values;
}

std::vector<Face> read_faces(const DeckValue& section, const Grid& grid) {
  const std::string_view exposed = surface_name(exposed_surface);
  std::vector<Face> faces;
  for (const FaceEntry& entry : read_boundary(section, boundary_keys(), grid)) {
    faces.push_back(read_face(entry, grid, static_cast<int>(faces.size())));
  }
  faces.push_back(section[exposed]
                      ? read_face(read_face_entry(section[exposed], boundary_keys()[exposed]), grid,
                                  std::nullopt)
                      : Face{});
  return faces;
}

std::string_view surface_name(int number) {
  return number == exposed_surface ? "exposed" : face_names[number];
}

}  // namespace spillway::heat
