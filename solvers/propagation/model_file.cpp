#include "solvers/propagation/model_file.hpp"

#include <cmath>

#include <fmt/format.h>

#include "core/text.hpp"
#include "core/units.hpp"
#include "io/field/blocks.hpp"
#include "io/field/cropped_volume.hpp"
#include "io/field/upright_volume.hpp"
#include "solvers/sections/file_values.hpp"
#include "solvers/sections/keys.hpp"
#include "solvers/sections/placement.hpp"

namespace spillway::propagation {
namespace {

/// A file of one plane is a section, [z, x], if the grid has depth.
InputVolume open_model(const DeckValue& key, bool grid_has_depth) {
  InputVolume input = open_input(key.allow_only(schema::field_file()), InputRole::field_in_depth);
  if (grid_has_depth && input.values->shape()[2] == 1 && !input.header.keeps_y) {
    input.values = std::make_unique<UprightVolume>(std::move(input.values));
    StatedGeometry& geometry = input.header.geometry;
    for (StatedLengths* lengths :
         {&geometry.spacing, &geometry.first_sample, &geometry.possible_spacing}) {
      std::swap((*lengths)[1], (*lengths)[2]);
    }
  }
  return input;
}

/// Extruding along one axis while slicing another would keep one row of a section.
void check_orientation(const DeckValue& key, const Grid& model, const Grid& grid) {
  bool extruded = false;
  bool sliced = false;
  for (int axis = 0; axis < 3; ++axis) {
    extruded = extruded || (grid.spans(axis) && !model.spans(axis));
    sliced = sliced || (model.spans(axis) && !grid.spans(axis));
  }
  if (extruded && sliced) {
    key.refuse(fmt::format(
        "{} has {} nodes (x, y, z), which lie across the grid's {}; a section needs grid.shape = "
        "[nx, 1, nz]",
        key["file"].text(), format_shape(model.shape), format_shape(grid.shape)));
  }
  if (grid.spans(2) && model.spans(0) && model.cells() == model.shape[0] && !key["shape"]) {
    key.warn("the file is one row, and so varies along x; save a depth profile as [nz, 1]");
  }
}

void check_covers(const FileOutline& file, const FilePlacement& placed, const Grid& grid) {
  const Grid& model = placed.model;
  for (int axis = 0; axis < 3; ++axis) {
    if (!model.spans(axis)) {
      continue;
    }
    if (placed.has_spacing == Triple<bool>{} && !placed.has_origin[axis] &&
        model.shape[axis] != grid.shape[axis]) {
      refuse_shape(file, grid);
    }
    if (!placed.has_origin[axis] && grid.origin[axis] != 0 && grid.spans(axis) &&
        model.index_at(axis, grid.far_face(axis)) < static_cast<double>(model.shape[axis] - 2) &&
        !file.table.section("grid")["shape"].is_resolved()) {
      file.table["origin"].refuse(fmt::format(
          "missing, and the grid starts at {} = {} m and covers only part of the file; say where "
          "the file's first sample lies, such as [0, 0, 0]",
          axis_names[axis], grid.origin[axis]));
    }
    // A model of n samples is often said to be n spacings long.
    if (model.index_at(axis, grid.origin[axis]) < -1 ||
        model.index_at(axis, grid.far_face(axis)) > static_cast<double>(model.shape[axis]) + 1e-6) {
      refuse_uncovered(file, model, grid, axis);
    }
  }
}

/// Cuts the file, and `model` with it, down to the samples that the grid's nodes lie among.
std::unique_ptr<Volume> used_part(std::unique_ptr<Volume> file, Grid& model, const Grid& grid) {
  Triple<Range> box;
  for (int axis = 0; axis < 3; ++axis) {
    const auto last = static_cast<double>(model.shape[axis] - 1);
    const double first =
        std::clamp(std::floor(model.index_at(axis, grid.origin[axis]) + 1e-9), 0.0, last);
    const double end = std::ceil(model.index_at(axis, grid.far_face(axis)) - 1e-9);
    box[axis] = {std::llround(first), std::llround(std::clamp(end, first, last)) + 1};
    model.shape[axis] = box[axis].size();
    model.origin[axis] += first * model.spacing[axis];
  }
  if (model.shape == file->shape()) {
    return file;
  }
  return cropped(std::move(file), box);
}

/// From the unit that the file states, such as "km/s" or "ft s-1".
double unit_factor(InputVolume& input) {
  const std::string unit = lower_case(input.header.unit);
  const std::size_t end = std::min(unit.find_first_of(" /."), unit.size());
  constexpr std::array<std::string_view, 7> per_second{"/s",    "/sec", "/second", " s-1",
                                                       " s^-1", ".s-1", " s**-1"};
  const double factor = std::ranges::count(per_second, unit.substr(end)) > 0
                            ? metres_in(unit.substr(0, end)).value_or(1)
                            : 1;
  if (factor == 1) {
    return 1;
  }
  const std::string stated =
      fmt::format("{} says that it is in {}", input.table["file"].text(), unit);
  // Models are often converted while their headers are not.
  const Census found = input.table.blame([&] { return census_of(*input.values); });
  const bool starts_at_water = found.min > 1400 && found.min < 1600 && found.max < 7000;
  if (factor > 1 ? found.max > 100 : found.max < 4500 || starts_at_water) {
    input.table.warn(fmt::format(
        "{}, but its values, {:.4g} to {:.4g}, look like m/s, and are taken so; give scale = {} to "
        "convert them, or scale = 1 to confirm",
        stated, found.min, found.max, factor));
    return 1;
  }
  const std::string converted = stated + ", and is converted; scale = 1 would prevent that";
  if (factor < 1 && found.max < 7000) {  // As m/s, that would be rock.
    input.table.warn(converted);
  } else {
    input.table.note(converted);
  }
  return factor;
}

}  // namespace

ModelFile open_model_file(const DeckValue& key, const Grid& grid, bool is_velocity) {
  InputVolume input = open_model(key, grid.spans(2));
  const FileOutline file = input.outline();
  FilePlacement placed = place_file(file, key.section("grid"), grid, Beyond::unknown);
  check_orientation(key, placed.model, grid);
  check_covers(file, placed, grid);
  const std::optional<double> scale = stated_scale(input);
  const double factor =
      scale || key["formula"] || !is_velocity ? scale.value_or(1) : unit_factor(input);
  const bool borrows_spacing = std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
    return placed.model.spans(axis) && !placed.has_spacing[axis];
  });
  const ScanBox whole = ScanBox::of(placed.model);
  std::unique_ptr<Volume> values = used_part(std::move(input.values), placed.model, grid);
  const bool cut = placed.model.shape != file.shape;
  if (key["formula"]) {  // The file may then hold anything, so its values cast no doubt on it.
    values = converted(std::move(values), key, scale, placed.model, grid);
    return {std::move(values), placed.model, cut, 1, std::nullopt, borrows_spacing, whole};
  }
  return {std::move(values),          placed.model,    cut,  factor,
          input.header.other_reading, borrows_spacing, whole};
}

std::optional<FileOutline> first_model_outline(const DeckValue& section, const Schema& keys) {
  for (const std::string_view name : keys.names()) {
    if (const DeckValue key = section[name]; key.is_table()) {
      return open_model(key, true).outline();
    }
  }
  return std::nullopt;
}

bool doubt_reading(const DeckValue& key, const ModelFile& file, double fastest) {
  constexpr double slowest_rock = 1000;
  constexpr double faster_than_diamond = 20'000;
  if (!file.other_reading || (fastest > slowest_rock && fastest < faster_than_diamond)) {
    return false;
  }
  const Census other =
      key.blame([&] { return census_of(*open_volume(file.other_reading->request).samples); });
  const double least = other.min * file.factor;
  const double most = other.max * file.factor;
  // Air and soil are slow too, so only rock or water speaks against a slow reading.
  const bool is_possible = fastest > 0.1 && fastest < 1.5 * faster_than_diamond;
  if (!(least > (is_possible && fastest <= slowest_rock ? slowest_rock : 20) &&
        most < faster_than_diamond / 2 && std::isfinite(other.mean))) {
    return false;
  }
  const std::string problem = fmt::format(
      "the fastest in {} is {:.4g} m/s, but with {} beside the file it would hold {:.4g} to {:.4g} "
      "m/s; add that key{}",
      key["file"].text(), fastest, file.other_reading->key, least, most,
      is_possible ? ", unless it is right as it is" : "");
  if (!is_possible) {
    key.refuse(problem);
  }
  key.warn(problem);
  return true;
}

}  // namespace spillway::propagation
