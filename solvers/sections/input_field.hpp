#pragma once

#include "core/grid.hpp"
#include "engine/engine.hpp"
#include "io/deck/deck.hpp"
#include "io/field/blocks.hpp"
#include "io/formula/grid_formula.hpp"
#include "solvers/overview.hpp"
#include "solvers/sections/placement.hpp"

namespace spillway {

/// A key's number or formula on a grid. A missing key is 0.
formula::GridFormula read_grid_formula(const DeckValue& key, const Grid& grid);

/// Sets each cell of an array to its difference from `reference`. Faults are blamed on `key`.
template <class T>
void load_volume(const DeckValue& key, Volume& volume, Engine& engine, ArrayId array,
                 const Layout& layout, double reference = 0) {
  Scan scan(engine.owned().size() * layout.plane_cells());
  engine.load(array, [&](Range planes, std::byte* data) {
    key.blame(
        [&] { fill_planes(volume, layout, planes, reference, reinterpret_cast<T*>(data), scan); });
  });
}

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

  template <class T>
  void load(Engine& engine, ArrayId array, const Layout& layout, double reference = 0) {
    load_volume<T>(key_, *volume_, engine, array, layout, reference);
  }

 private:
  DeckValue key_;
  Census census_;
  Census extremes_ = census_;
  bool sampled_;
  bool uniform_;
  std::unique_ptr<Volume> volume_;
};

/// Reads a number, a formula in x, y and z, or { file = ... }. A missing key is 0.
InputField read_field(const DeckValue& key, const Grid& grid, Beyond beyond = Beyond::unknown);

/// A field of `values` that stand for a key's `formula`.
InputField formula_field(const DeckValue& key, const formula::GridFormula& formula,
                         std::unique_ptr<Volume> values);

/// Of the file that a field's key names, if it names one.
std::optional<FileOutline> field_file_outline(const DeckValue& key);

}  // namespace spillway
