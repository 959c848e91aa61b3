#include "solvers/heat/sources.hpp"

#include "io/field/labelled_volume.hpp"
#include "solvers/heat/settings.hpp"
#include "solvers/sections/averaged_field.hpp"

namespace spillway::heat {
namespace {

bool varies_in_space(const DeckValue& key) {
  if (!key.is_text()) {
    return key.is_table() && !varies_in_time(key);
  }
  const std::string text = read_formula(key, "x, y, z and t");
  const formula::MovingFormula whole = key.blame([&] { return formula::MovingFormula(text); });
  return whole.uses(0) || whole.uses(1) || whole.uses(2);
}

/// Reads fields that keep their integral in each material.
class DensityReader {
 public:
  DensityReader(const std::vector<Material>& materials, const Grid& grid,
                std::optional<Image>& image, bool has_history)
      : grid_(grid), image_(image), empty_(materials.size()) {
    constexpr double as_light_as_gas = 2e-3;
    const double heaviest = std::ranges::max(materials, {}, &Material::heat_capacity).heat_capacity;
    std::transform(materials.begin(), materials.end(), empty_.begin(), [&](const Material& one) {
      return one.conductivity == 0 || one.heat_capacity < as_light_as_gas * heaviest;
    });
    // Errors in space and in time together may cost 0.1% of the energy.
    const double sum = 9e-4 - (has_history ? Signal::rate_tolerance : 0);
    const bool beside_void =
        materials.size() > 1 && std::ranges::count(materials, 0.0, &Material::conductivity) > 0;
    // Void takes none of the heat, so errors there cannot make up for those in matter.
    tolerance_ = {sum, sum, beside_void ? sum : 0.1};
  }

  InputField read(const DeckValue& key) const {
    return key.is_text() ? read(key, read_grid_formula(key, grid_).formula().text())
                         : read_field(key, grid_, Beyond::zero);
  }

  InputField read(const DeckValue& key, const std::string& text) const {
    return density_field(key, {Expression(text), grid_}, image_, empty_, tolerance_);
  }

 private:
  const Grid& grid_;
  std::optional<Image>& image_;
  std::vector<bool> empty_;
  formula::CentreTolerance tolerance_{};
};

Sources read_main_source(const DeckValue& key, const Signal& history, const DensityReader& reader,
                         const Grid& grid, bool shares_field) {
  if (!varies_in_time(key)) {
    return {reader.read(key), {}, {}, history};
  }
  Drive drive = read_drive(key, grid);
  if (!shares_field && !(drive.pattern && drive.pattern->moves())) {
    return {reader.read(key, drive.pattern ? formula::factors_of(key.text()).rest : "1"),
            drive.signal,
            {},
            history};
  }
  if (!drive.pattern) {
    drive.pattern = std::make_shared<const Pattern>(key, "1", grid, std::nullopt);
  }
  return {reader.read(key, "0"), {}, std::move(drive), history};
}

}  // namespace

std::vector<const Signal*> Sources::signals() const {
  std::vector<const Signal*> all{&history};
  if (field_factor) {
    all.push_back(&*field_factor);
  }
  if (moving) {
    all.push_back(&moving->signal);
  }
  for (const Own& one : own) {
    all.insert(all.end(), {&one.density, &one.history});
  }
  return all;
}

Sources read_sources(const DeckValue& heat, const Signal& history,
                     const std::vector<DeckValue>& tables, const std::vector<Material>& materials,
                     const Grid& grid, std::optional<Image>& image) {
  const DensityReader reader(materials, grid, image, history.varies());
  std::vector<Sources::Own> own;
  std::vector<LabelledVolume::Part> parts;
  bool uses_history = bool{heat["source"]};
  for (int label = 0; label < std::ssize(tables); ++label) {
    const DeckValue key = tables[label]["source"];
    const DeckValue own_history = tables[label]["source_history"];
    if (!key) {
      if (own_history) {
        own_history.refuse("it is a factor on this material's source; add one, in W/m^3");
      }
      continue;
    }
    uses_history = uses_history || !own_history;
    if (!varies_in_space(key)) {
      own.push_back({label, Signal(key), own_history ? Signal(own_history) : history});
    } else if (own_history || varies_in_time(key)) {
      key.refuse(
          "a material's source may vary in space or in time; for both, use heat.source_history, or "
          "give it as heat.source");
    } else {
      parts.push_back({label, reader.read(key).values().volume});
    }
  }
  if (heat["source_history"] && !uses_history) {
    heat["source_history"].warn("has no effect without heat.source");
  }
  Sources sources = read_main_source(heat["source"], history, reader, grid, !parts.empty());
  sources.own = std::move(own);
  if (!parts.empty()) {
    const DeckValue key = tables[parts.front().label]["source"];
    sources.field = finite_field(key,
                                 std::make_unique<LabelledVolume>(
                                     sources.field.values().volume, image->labels.values().volume,
                                     std::move(parts), LabelledVolume::Change::add),
                                 grid);
  }
  return sources;
}

}  // namespace spillway::heat
