#pragma once

#include "solvers/maxwell/material.hpp"
#include "solvers/sections/image.hpp"

namespace spillway::maxwell {

/// What every cell holds: materials by their labels, or fields, or both.
class Medium {
 public:
  /// Each rank checks its portion of any field, since one fast cell limits the step.
  Medium(const EquationInput& input, const Grid& grid);

  /// By label. One that fills no cell has no poles.
  const std::vector<Material>& materials() const { return materials_; }
  const std::optional<Image>& image() const { return image_; }
  /// The values of one of the `properties`, if cells have their own.
  const std::optional<FieldValues>& field(std::size_t property) const { return fields_[property]; }

  /// The key of a layer that is too thin for the cells, and is averaged into them.
  const std::optional<DeckValue>& thin_layer() const { return thin_layer_; }

  /// No cell has less of any property.
  const Matter& least() const { return least_; }
  /// Some of what the cells hold, with the extremes among them.
  const std::vector<Matter>& extremes() const { return extremes_; }

  /// Beyond the grid, its edge goes on. One thread at a time may call it.
  Matter at(Triple<Index> cell) const;
  /// What the deck's shapes or formulas put at a point, if they alone describe the model.
  std::optional<Matter> stated_at(const Triple<double>& position) const;
  /// With the conductivity and the poles.
  std::complex<double> permittivity_of(const Matter& matter, double frequency) const;

 private:
  void read_materials(const EquationInput& input, const std::vector<DeckValue>& tables);
  void read_fields(const EquationInput& input);
  InputField read_property(std::size_t property, const DeckValue& key);
  double value_at(const FieldValues& values, const Triple<Index>& cell) const;

  Grid grid_;
  std::vector<Material> materials_;
  std::optional<Image> image_;
  std::optional<FieldValues> labels_;
  std::array<std::optional<FieldValues>, properties.size()> fields_;
  std::vector<Expression> regions_;
  std::array<std::optional<Expression>, properties.size()> formulas_;
  std::optional<DeckValue> thin_layer_;
  Matter least_;
  std::vector<Matter> extremes_;
  mutable std::map<std::tuple<const Volume*, Index, Index>, std::vector<double>> rows_;
};

/// Of the file that the grid takes after, if the deck names one.
std::optional<FileOutline> medium_outline(const DeckValue& deck);

}  // namespace spillway::maxwell
