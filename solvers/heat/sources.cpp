#include "solvers/heat/sources.hpp"

#include <fmt/format.h>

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

/// A formula for the box of cells that holds all the matter.
std::string box_of_matter(const std::vector<Material>& materials, const Grid& grid, Image& image) {
  formula::CellBox box{};
  std::ranges::fill(box, Range{max_axis_cells, 0});
  const auto is_matter = [&](double label) {
    return materials[static_cast<std::size_t>(label)].conductivity > 0;
  };
  image.labels.key().blame([&] {
    census_of(
        image.labels.volume(), Portion{}, [&](const Block& block, std::span<const double> labels) {
          for (Index row = 0; row < block.rows(); ++row) {
            const std::span own = labels.subspan(row * grid.shape[0], grid.shape[0]);
            const Range columns{std::ranges::find_if(own, is_matter) - own.begin(),
                                own.rend() - std::find_if(own.rbegin(), own.rend(), is_matter)};
            const formula::CellBox cells{columns,
                                         {block.y_of(row), block.y_of(row) + 1},
                                         {block.z_of(row), block.z_of(row) + 1}};
            for (int axis = 0; axis < 3 && !columns.empty(); ++axis) {
              box[axis] = {std::min(box[axis].begin, cells[axis].begin),
                           std::max(box[axis].end, cells[axis].end)};
            }
          }
        });
  });
  std::string text = "1";
  for (int axis = 0; axis < 3; ++axis) {
    const auto face = [&](Index cell) {
      return grid.origin[axis] + static_cast<double>(cell) * grid.spacing[axis];
    };
    text += fmt::format(" && {0} >= {1} && {0} <= {2}", axis_names[axis], face(box[axis].begin),
                        face(box[axis].end));
  }
  return text;
}

/// Reads fields that keep their integral in each material.
class DensityReader {
 public:
  DensityReader(const std::vector<Material>& materials, const Grid& grid,
                std::optional<Image>& image, bool has_history)
      : materials_(materials), grid_(grid), image_(image), empty_(materials.size()) {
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
    const formula::GridFormula whole(Expression(text), grid_);
    return density_field(key, overwhelms_matter(whole) ? confined(whole) : whole, image_, empty_,
                         tolerance_);
  }

  /// A beam's formula may grow without bound above the part, and the surface may cut a cell. So
  /// one that changes within a few cells is taken only where the matter truly is.
  std::shared_ptr<const Pattern> confined(std::shared_ptr<const Pattern> pattern,
                                          double end) const {
    constexpr double few_cells = 64;
    if (!has_void()) {
      return pattern;
    }
    const formula::Cover cover = pattern->cover({0, end});
    const formula::Cover first = pattern->cover({0, 1e-6 * end});
    const auto is_local = [&](const formula::CoverBox& box) {
      for (int axis = 0; axis < 3; ++axis) {
        if (grid_.spans(axis) && box.sides[axis].width() < std::min(few_cells * grid_.spacing[axis],
                                                                    0.99 * grid_.length(axis))) {
          return true;
        }
      }
      return false;
    };
    const bool is_steep =
        std::any_of(cover.boxes.begin(), cover.boxes.begin() + cover.count, is_local) ||
        std::any_of(first.boxes.begin(), first.boxes.begin() + first.count, is_local);
    return is_steep ? std::make_shared<const Pattern>(*pattern, matter()) : pattern;
  }

 private:
  bool has_void() const {
    const auto voids = std::ranges::count(materials_, 0.0, &Material::conductivity);
    return voids > 0 && voids < std::ssize(materials_);
  }

  std::string matter() const {
    if (image_->regions.empty()) {
      return box_of_matter(materials_, grid_, *image_);
    }
    std::string text = "0";
    for (std::size_t label = 0; label < materials_.size(); ++label) {
      text +=
          materials_[label].conductivity > 0 ? fmt::format(" || ({})", image_->regions[label]) : "";
    }
    return text;
  }

  formula::GridFormula confined(const formula::GridFormula& whole) const {
    return {Expression(fmt::format("({}) ? ({}) : 0", matter(), whole.formula().text())), grid_};
  }

  /// Whether a formula is so much larger in void that the matter's share is lost in its errors.
  bool overwhelms_matter(const formula::GridFormula& whole) const {
    constexpr double dwarfed = 1e-4;
    if (!has_void() || whole.formula().instructions().size() == 1) {
      return false;
    }
    const Triple<Index> peak = std::abs(whole.at_centre(whole.extreme_cell(1))) >
                                       std::abs(whole.at_centre(whole.extreme_cell(-1)))
                                   ? whole.extreme_cell(1)
                                   : whole.extreme_cell(-1);
    const bool peaks_in_void =
        materials_[static_cast<std::size_t>(image_->labels.row_of(peak)[peak[0]])].conductivity ==
        0;
    if (!peaks_in_void || whole.at_centre(peak) == 0) {
      return false;
    }
    const formula::GridFormula within = confined(whole);
    double fraction = 0;
    for (std::size_t label = 0; label < materials_.size(); ++label) {
      fraction += materials_[label].conductivity > 0 ? image_->materials[label].fraction : 0;
    }
    const auto magnitude = [](const formula::GridFormula& one) {
      return formula::CellMeans(one, formula::MeanQuality::approximate).overall().magnitude;
    };
    const double share = magnitude(within);
    return share > 0 && share < dwarfed * fraction * magnitude(whole);
  }

  const std::vector<Material>& materials_;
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
  const DeckValue end = key.section("time")["end"];
  drive.pattern = reader.confined(drive.pattern, end ? end.number() : 1);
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
