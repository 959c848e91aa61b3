#include "solvers/sections/field.hpp"

#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "core/text.hpp"
#include "io/field/mapped_volume.hpp"
#include "io/field/repeated_volume.hpp"
#include "io/formula/expression_volume.hpp"
#include "io/volume/open_volume.hpp"
#include "solvers/sections/grid_section.hpp"
#include "solvers/sections/signal.hpp"

namespace spillway {
namespace {

std::unique_ptr<Volume> open_field_file(const DeckValue& key, const Grid& grid) {
  std::unique_ptr<Volume> file = read_volume(key.allow_only(volume_keys()));
  if (file->shape() != grid.shape) {
    key.refuse(fmt::format(
        "{} has {} cells (x, y, z) but the grid has {}; make them agree, remembering that arrays "
        "are stored as [z, y, x]",
        key["file"].text(), format_shape(file->shape()), format_shape(grid.shape)));
  }
  return file;
}

/// Refuses, as it is read, a value that the grid's precision cannot hold.
Field finite_field(const DeckValue& key, std::unique_ptr<Volume> source, const Grid& grid) {
  const double largest = grid.precision == Precision::float32 ? std::numeric_limits<float>::max()
                                                              : std::numeric_limits<double>::max();
  const auto if_finite = [largest](double value) {
    return std::abs(value) <= largest ? value : refused_value;
  };
  const std::string origin = key.is_table() ? key["file"].text() + " holds" : "the formula gives";
  const auto explain = [origin](double value, const std::string& cell) {
    return fmt::format("{} {} at {}; every value must be {}", origin,
                       std::isnan(value) ? "NaN" : fmt::format("{}", value), cell,
                       std::isfinite(value)
                           ? "within float32's range, unless grid.precision = \"float64\""
                           : "a finite number");
  };
  return {key, mapped(std::move(source), if_finite, explain), grid.shape};
}

}  // namespace

formula::GridFormula read_grid_formula(const DeckValue& key, const Grid& grid) {
  const std::string text = key ? read_formula(key, "x, y and z") : "0";
  try {
    return {Expression(text), grid};
  } catch (const InputError& error) {
    key.refuse(fmt::format("{}; a file is given as {{ file = \"name\" }}", error.what()));
  }
}

KeyList volume_keys() {
  return {"file", "dataset", "type", "shape", "order", "endian", "offset"};
}

std::unique_ptr<Volume> read_volume(const DeckValue& table) {
  const auto text_of = [&](const char* name) {
    return table[name] ? std::optional(table[name].text()) : std::nullopt;
  };
  VolumeFile request{.file = table["file"].input_path(),
                     .dataset = text_of("dataset"),
                     .type = text_of("type"),
                     .order = text_of("order"),
                     .endian = text_of("endian")};
  if (table["shape"]) {
    request.shape = read_counts(table["shape"]);
  }
  if (table["offset"]) {
    request.offset = table["offset"].integer(0, max_grid_cells);
  }
  return table["file"].blame([&] { return open_volume(request); });
}

Field::Field(const DeckValue& key, std::unique_ptr<Volume> source, const Triple<Index>& shape,
             const BlockVisitor& visit)
    : key_(key),
      survey_(key.blame([&] { return spillway::survey(*source, visit); })),
      sampled_(cell_count(source->shape()) > most_surveyed_cells),
      uniform_(cell_count(source->shape()) == 1),
      volume_(repeated(std::move(source), shape)) {}

std::vector<double> Field::read(const Block& block) {
  std::vector<double> values(block.rows() * volume_->shape()[0]);
  key_.blame([&] { volume_->read(block, values); });
  return values;
}

void Field::look_at(const Triple<Index>& cell) {
  const double value = row_of(cell)[cell[0]];
  if (value < extremes_.min) {
    extremes_.min = value;
    extremes_.lowest = cell;
  }
  if (value > extremes_.max) {
    extremes_.max = value;
    extremes_.highest = cell;
  }
}

Field formula_field(const DeckValue& key, const formula::GridFormula& formula,
                    std::unique_ptr<Volume> values) {
  Field field = finite_field(key, std::move(values), formula.grid());
  if (field.sampled()) {  // The survey may have passed over a small spot.
    field.look_at(formula.extreme_cell(-1));
    field.look_at(formula.extreme_cell(1));
  }
  return field;
}

Field read_field(const DeckValue& key, const Grid& grid) {
  if (key.is_table()) {
    return finite_field(key, open_field_file(key, grid), grid);
  }
  const formula::GridFormula formula = read_grid_formula(key, grid);
  return formula_field(key, formula, std::make_unique<ExpressionVolume>(formula));
}

std::optional<Triple<Index>> field_file_shape(const DeckValue& key) {
  if (!key.is_table()) {
    return std::nullopt;
  }
  return read_volume(key.allow_only(volume_keys()))->shape();
}

}  // namespace spillway
