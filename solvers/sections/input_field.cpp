#include "solvers/sections/input_field.hpp"

#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "io/field/mapped_volume.hpp"
#include "io/field/regridded_volume.hpp"
#include "io/field/repeated_volume.hpp"
#include "io/formula/expression_volume.hpp"
#include "solvers/sections/file_values.hpp"
#include "solvers/sections/keys.hpp"
#include "solvers/sections/signal.hpp"
#include "solvers/sections/voxels.hpp"

namespace spillway {
namespace {

/// Refuses a file that leaves some of the grid unknown. Returns the axes along which it ends early.
Triple<bool> check_reach(const FileOutline& file, const FilePlacement& placed, const Grid& grid,
                         Beyond beyond) {
  const Grid& model = placed.model;
  Triple<bool> ends_early{};
  for (int axis = 0; axis < 3; ++axis) {
    if (!model.spans(axis) && !grid.spans(axis)) {
      continue;
    }
    if (!placed.has_spacing[axis] && !placed.has_origin[axis] &&
        file.shape[axis] != grid.shape[axis]) {
      refuse_shape(file, grid);
    }
    const bool covered = covers(model, grid, axis);
    const bool is_zero_beyond = beyond == Beyond::zero && placed.has_origin[axis];
    if (!covered && !(is_zero_beyond && overlaps(model, grid, axis))) {
      refuse_uncovered(file, model, grid, axis);
    }
    // A strided output covers its grid, though its cells are not quite over it.
    ends_early[axis] =
        is_zero_beyond && (!covered || model.length(axis) < (1 - 1e-9) * grid.length(axis));
  }
  return ends_early;
}

std::unique_ptr<Volume> open_field_file(const DeckValue& key, const Grid& grid, Beyond beyond) {
  InputVolume input = open_input(key.allow_only(schema::field_file()));
  const FileOutline file = input.outline();
  const FilePlacement placed = place_file(file, key.section("grid"), grid, beyond,
                                          uncropped_scan(key.section("image"), grid));
  const Triple<bool> ends_early = check_reach(file, placed, grid, beyond);
  const std::optional<double> scale = stated_scale(input);
  Grid model = placed.model;
  std::unique_ptr<Volume> values = converted(std::move(input.values), key, scale, model, grid);
  values = repeated(regridded(std::move(values), model, grid, averaged), grid.shape);
  if (ends_early == Triple<bool>{}) {
    return values;
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (ends_early[axis] && file.shape[axis] == 1 && grid.spans(axis) &&
        file.geometry.is_own_output) {
      key.warn(
          fmt::format("{} is one sample thick along {}, so it heats only that sheet; keep the "
                      "whole volume, with no slice",
                      file.name(), axis_names[axis]));
    }
  }
  key.note(fmt::format("is 0 outside {}, which covers only part of the grid", file.name()));
  return confined(std::move(values), placed.model, grid, ends_early);
}

}  // namespace

InputField finite_field(const DeckValue& key, std::unique_ptr<Volume> source, const Grid& grid) {
  const double largest = grid.precision == Precision::float32 ? std::numeric_limits<float>::max()
                                                              : std::numeric_limits<double>::max();
  const auto if_finite = [largest](double value) {
    return std::abs(value) <= largest ? value : refused_value;
  };
  const std::string origin = key["file"] ? key["file"].text() + " holds" : "the formula gives";
  const auto explain = [origin](double value, const std::string& cell) {
    return fmt::format("{} {} at {}; every value must be {}", origin,
                       std::isnan(value) ? "NaN" : fmt::format("{}", value), cell,
                       std::isfinite(value)
                           ? "within float32's range, unless grid.precision = \"float64\""
                           : "a finite number");
  };
  return {key, mapped(std::move(source), if_finite, explain), grid.shape};
}

formula::GridFormula read_grid_formula(const DeckValue& key, const Grid& grid) {
  const std::string text = key ? read_formula(key, "x, y and z") : "0";
  try {
    return {Expression(text), grid};
  } catch (const InputError& error) {
    key.refuse(fmt::format("{}\ngive a formula in x, y, z and pi, or {{ file = \"name\" }}",
                           error.what()));
  }
}

InputField::InputField(const DeckValue& key, std::unique_ptr<Volume> source,
                       const Triple<Index>& shape, const BlockVisitor& visit)
    : key_(key),
      census_(key.blame([&] { return spillway::census_of(*source, visit); })),
      sampled_(cell_count(source->shape()) > most_census_cells),
      uniform_(cell_count(source->shape()) == 1),
      volume_(repeated(std::move(source), shape)) {}

std::vector<double> InputField::read(const Block& block) {
  std::vector<double> values(block.rows() * volume_->shape()[0]);
  key_.blame([&] { volume_->read(block, values); });
  return values;
}

void InputField::look_at(const Triple<Index>& cell) {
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

InputField formula_field(const DeckValue& key, const formula::GridFormula& formula,
                         std::unique_ptr<Volume> values) {
  InputField field = finite_field(key, std::move(values), formula.grid());
  if (field.sampled()) {  // The census may have passed over a small spot.
    field.look_at(formula.extreme_cell(-1));
    field.look_at(formula.extreme_cell(1));
  }
  return field;
}

InputField read_field(const DeckValue& key, const Grid& grid, Beyond beyond) {
  if (key.is_table()) {
    return finite_field(key, open_field_file(key, grid, beyond), grid);
  }
  const formula::GridFormula formula = read_grid_formula(key, grid);
  return formula_field(key, formula, std::make_unique<ExpressionVolume>(formula));
}

std::optional<FileOutline> field_file_outline(const DeckValue& key) {
  if (!key.is_table()) {
    return std::nullopt;
  }
  return open_input(key.allow_only(schema::field_file())).outline();
}

}  // namespace spillway
