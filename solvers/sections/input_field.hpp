#pragma once

#include "core/grid.hpp"
#include "io/deck/deck.hpp"
#include "io/field/blocks.hpp"
#include "io/formula/grid_formula.hpp"
#include "solvers/overview.hpp"
#include "solvers/scheme/field.hpp"
#include "solvers/sections/placement.hpp"

namespace spillway {

/// A key's number or formula on a grid. A missing key is 0.
formula::GridFormula read_grid_formula(const DeckValue& key, const Grid& grid);

/// A value for each of a grid's cells, read only as it is loaded.
class InputField {
 public:
  /// Takes a census of `source`, which mirrored copies then grow to `shape`. Faults are blamed on
  /// `key`.
  InputField(const DeckValue& key, std::unique_ptr<Volume> source, const Triple<Index>& shape,
             const BlockVisitor& visit = {});

  const DeckValue& key() const { return key_; }
  const Census& census() const { return census_; }
  /// Whether the census saw only some of the cells.
  bool sampled() const { return sampled_; }
  /// The census, with any extremes that `look_at` has found since.
  const Census& extremes() const { return extremes_; }
  void look_at(const Triple<Index>& cell);
  FieldRange range(std::string name, std::string unit) const {
    return {std::move(name), std::move(unit), extremes_.min, extremes_.max, sampled_};
  }
  /// Whether it is known to have one value everywhere.
  bool uniform() const { return uniform_; }

  Volume& volume() { return *volume_; }
  /// Faults are blamed on the key.
  std::vector<double> read(const Block& block);
  /// The row along x that holds a cell.
  std::vector<double> row_of(const Triple<Index>& cell) {
    return read({{cell[1], cell[1] + 1}, {cell[2], cell[2] + 1}});
  }

  FieldValues values() const { return {key_, volume_}; }

 private:
  DeckValue key_;
  Census census_;
  Census extremes_ = census_;
  bool sampled_;
  bool uniform_;
  std::shared_ptr<Volume> volume_;
};

/// Reads a number, a formula in x, y and z, or { file = ... }. A missing key is 0.
InputField read_field(const DeckValue& key, const Grid& grid, Beyond beyond = Beyond::unknown);

/// A field that refuses, as it is read, a value that the grid's precision cannot hold.
InputField finite_field(const DeckValue& key, std::unique_ptr<Volume> source, const Grid& grid);

/// A field of `values` that stand for a key's `formula`.
InputField formula_field(const DeckValue& key, const formula::GridFormula& formula,
                         std::unique_ptr<Volume> values);

/// Of the file that a field's key names, if it names one.
std::optional<FileOutline> field_file_outline(const DeckValue& key);

}  // namespace spillway
