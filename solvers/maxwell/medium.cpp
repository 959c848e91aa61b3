#include "solvers/maxwell/medium.hpp"

#include <numbers>

#include "engine/ranks.hpp"
#include "io/formula/expression_volume.hpp"
#include "solvers/maxwell/keys.hpp"
#include "solvers/maxwell/thin_mixture.hpp"
#include "solvers/propagation/thin_beds.hpp"

namespace spillway::maxwell {
namespace {

constexpr Index field_count = 6;

}  // namespace

Medium::Medium(const EquationInput& input, const Grid& grid) : grid_(grid) {
  const DeckValue& deck = input.deck;
  const std::vector<DeckValue> tables = property_tables(deck["maxwell"], deck, material_keys());
  if (has_materials(deck)) {
    read_materials(input, tables);
  } else {
    read_fields(input);
  }
}

void Medium::read_materials(const EquationInput& input, const std::vector<DeckValue>& tables) {
  const DeckValue& deck = input.deck;
  for (const DeckValue& table : tables) {
    materials_.push_back(read_material(table, static_cast<int>(materials_.size()), false));
  }
  const EarlyCheck check_early = [&](const Grid& grid, Index /*least_cell_bytes*/) {
    input.check_early(grid, field_count * value_bytes(grid.precision) + 1);
  };
  const Image& image =
      image_.emplace(read_image(deck, tables, grid_, check_early, thin_rule(materials_)));
  labels_ = image.labels.values();
  for (const std::string& region : image.regions) {
    regions_.emplace_back(region);
  }
  const bool mixes = std::ranges::count(image.averaged, true) > 0;
  least_ = {HUGE_VAL, HUGE_VAL, HUGE_VAL};
  for (Material& material : materials_) {
    const int label = material.matter.label;
    if (image.materials[label].fraction == 0 && !image.averaged[label]) {
      material.poles.clear();
      continue;
    }
    for (const Property& property : properties) {
      least_.*property.member = std::min(least_.*property.member, material.matter.*property.member);
    }
    if (!image.averaged[label]) {
      extremes_.push_back(material.matter);
    } else if (!is_metal(material.matter)) {
      thin_layer_ = material.table;
    }
  }
  for (std::size_t i = 0; mixes && i < properties.size(); ++i) {
    const auto differs = [&, member = properties[i].member](const Material& material) {
      return material.matter.*member != materials_.front().matter.*member;
    };
    if (std::ranges::any_of(materials_, differs)) {
      fields_[i] = {image.labels.key(), thin_mixture(image, materials_, properties[i], grid_)};
    }
  }
}

/// A formula with beds too thin for the centres is averaged over the cells.
InputField Medium::read_property(std::size_t property, const DeckValue& key) {
  if (key.is_table()) {
    return read_field(key, grid_);
  }
  const formula::GridFormula formula = read_grid_formula(key, grid_);
  const formula::CellMeans means(formula, formula::MeanQuality::approximate);
  if (key["averaged"].choose(propagation::has_thin_beds(formula, means) ? 1 : 0, 0) != 0) {
    thin_layer_ = key;
    return formula_field(key, formula, means.volume());
  }
  formulas_[property] = formula.formula();
  return formula_field(key, formula, std::make_unique<ExpressionVolume>(formula));
}

void Medium::read_fields(const EquationInput& input) {
  const DeckValue table = input.deck["maxwell"];
  materials_ = {read_material(table, 0, true)};
  least_ = materials_.front().matter;
  std::vector<Triple<Index>> extreme_cells{{}};
  for (std::size_t i = 0; i < properties.size(); ++i) {
    const DeckValue key = table[properties[i].key];
    if (!key || key.is_number()) {
      continue;
    }
    InputField field = read_property(i, key);
    Census census = field.extremes();
    extreme_cells.insert(extreme_cells.end(), {census.lowest, census.highest});
    if (field.sampled() && census.min >= properties[i].least) {
      input.check_early(grid_, (field_count + 1) * value_bytes(grid_.precision));
      census = key.blame([&] { return census_of(field.volume(), input.ranks.portion()); });
    }
    least_.*properties[i].member = input.ranks.least(census.min);
    check_least(key, properties[i], least_.*properties[i].member);
    bounded(key, input.ranks.most(census.max), Property::most);
    fields_[i] = field.values();
  }
  for (const Triple<Index>& cell : extreme_cells) {
    extremes_.push_back(at(cell));
  }
}

double Medium::value_at(const FieldValues& values, const Triple<Index>& cell) const {
  constexpr Index most_held_cells = Index{1} << 22;
  const std::tuple<const Volume*, Index, Index> place{values.volume.get(), cell[1], cell[2]};
  auto found = rows_.find(place);
  if (found == rows_.end()) {
    if (std::ssize(rows_) > std::max<Index>(most_held_cells / (grid_.shape[0] + 16), 8)) {
      rows_.clear();
    }
    std::vector<double> row(grid_.shape[0]);
    values.key.blame([&] {
      values.volume->read({{cell[1], cell[1] + 1}, {cell[2], cell[2] + 1}}, row);
    });
    found = rows_.emplace(place, std::move(row)).first;
  }
  return found->second[cell[0]];
}

Matter Medium::at(Triple<Index> cell) const {
  for (int axis = 0; axis < 3; ++axis) {
    cell[axis] = std::clamp<Index>(cell[axis], 0, grid_.shape[axis] - 1);
  }
  Matter matter =
      materials_[labels_ ? static_cast<std::size_t>(value_at(*labels_, cell)) : 0].matter;
  for (std::size_t i = 0; i < properties.size(); ++i) {
    if (fields_[i]) {
      matter.*properties[i].member = value_at(*fields_[i], cell);
    }
  }
  return matter;
}

std::optional<Matter> Medium::stated_at(const Triple<double>& position) const {
  for (std::size_t label = 0; label < regions_.size(); ++label) {
    if (regions_[label].at(position) != 0) {
      return materials_[label].matter;
    }
  }
  Matter matter = materials_.front().matter;
  for (std::size_t i = 0; i < properties.size(); ++i) {
    if (image_ || (fields_[i] && !formulas_[i])) {
      return std::nullopt;
    }
    matter.*properties[i].member =
        formulas_[i] ? formulas_[i]->at(position) : matter.*properties[i].member;
  }
  return matter;
}

std::complex<double> Medium::permittivity_of(const Matter& matter, double frequency) const {
  const double omega = 2 * std::numbers::pi * frequency;
  std::complex<double> sum(matter.permittivity,
                           matter.conductivity / (omega * vacuum_permittivity));
  for (const Pole& pole : materials_[matter.label].poles) {
    sum += pole.susceptibility(omega);
  }
  return sum;
}

std::optional<FileOutline> medium_outline(const DeckValue& deck) {
  if (deck["image"]) {
    return image_outline(deck["image"]);
  }
  for (const Property& property : properties) {
    if (const DeckValue key = deck["maxwell"][property.key]; key.is_table()) {
      return field_file_outline(key);
    }
  }
  return std::nullopt;
}

}  // namespace spillway::maxwell
