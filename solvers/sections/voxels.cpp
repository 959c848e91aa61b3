#include "solvers/sections/voxels.hpp"

#include <cmath>

#include <fmt/format.h>

#include "core/text.hpp"
#include "io/field/cropped_volume.hpp"
#include "io/field/mapped_volume.hpp"
#include "io/field/otsu.hpp"
#include "io/formula/expression_volume.hpp"
#include "solvers/sections/grid_section.hpp"
#include "solvers/sections/keys.hpp"
#include "solvers/sections/signal.hpp"
#include "solvers/sections/stated_spacing.hpp"

namespace spillway {
namespace {

const DeckValue& as_formula_image(const DeckValue& image) {
  if (image["file"]) {
    image["formula"].refuse(
        "image.file is given too; keep one, and sort a file's values with image.threshold");
  }
  return image.allow_only(schema::formula_image());
}

InputVolume open_whole_image(const DeckValue& image) {
  return open_input(image.allow_only(schema::image()), InputRole::image);
}

Triple<Range> read_crop_box(const DeckValue& crop, const Triple<Index>& shape) {
  const KeyList axes = schema::crop().names();
  crop.allow_only(schema::crop());
  Triple<Range> box;
  for (int axis = 0; axis < 3; ++axis) {
    const DeckValue key = crop[axes[axis]];
    box[axis] = key ? read_crop(key, shape[axis]) : Range{0, shape[axis]};
  }
  return box;
}

InputVolume open_image(const DeckValue& image) {
  InputVolume input = open_whole_image(image);
  if (const DeckValue crop = image["crop"]) {
    const Triple<Range> box = read_crop_box(crop, input.values->shape());
    input.values = cropped(std::move(input.values), box);
  }
  return input;
}

Triple<Index> repeated_shape(const DeckValue& image, Triple<Index> shape) {
  if (const DeckValue repeat = image["repeat"]) {
    const Triple<Index> copies = read_counts(repeat);
    for (int axis = 0; axis < 3; ++axis) {
      shape[axis] *= copies[axis];
    }
    if (!within_size_limits(shape)) {
      repeat.refuse(fmt::format("{} cells are more than any memory holds; repeat it less",
                                format_shape(shape)));
    }
  }
  return shape;
}

std::unique_ptr<Volume> open_file_on_grid(const DeckValue& image, const Grid& grid) {
  InputVolume voxels = open_image(image);
  if (const Triple<Index> shape = repeated_shape(image, voxels.values->shape());
      shape != grid.shape) {
    image["file"].refuse(fmt::format(
        "{} gives {} cells (x, y, z) but grid.shape is {}; remove grid.shape, or correct it",
        image["file"].text(), format_shape(shape), format_shape(grid.shape)));
  }
  compare_voxel_size(voxels.outline(), image.section("grid"), grid);
  return std::move(voxels.values);
}

/// Ascending. Otsu's is found in `values`.
std::vector<double> read_thresholds(const DeckValue& key, Volume& values) {
  constexpr std::size_t most_thresholds = 255;
  if (key.is_text()) {
    key.choice(schema::image()["threshold"]);
    const std::optional<double> found = key.blame([&] { return otsu_threshold(values); });
    if (!found) {
      key.refuse(
          "the image has one value only, so there is nothing to part; check it and its crop");
    }
    key.note(fmt::format("Otsu's method puts it at {:.9g}", *found));
    return {*found};
  }
  if (!key.is_number() &&
      (!key.is_list() || key.list().empty() || key.list().size() > most_thresholds)) {
    key.expected(fmt::format("a number, a list of up to {} of them, or \"otsu\"", most_thresholds));
  }
  std::vector<double> thresholds;
  for (const DeckValue& one : key.is_list() ? key.list() : std::vector{key}) {
    if (!thresholds.empty() && one.number() <= thresholds.back()) {
      key.refuse("each must be above the one before; put them in rising order");
    }
    thresholds.push_back(one.number());
  }
  return thresholds;
}

void apply_thresholds(const DeckValue& key, const std::string& name, Voxels& voxels) {
  voxels.values = mapped(
      std::move(voxels.values),
      [](double value) { return std::isfinite(value) ? value : refused_value; },
      [name](double value, const std::string& cell) {
        return fmt::format("{} has voxel value {} at {}; every value must be a finite number", name,
                           value, cell);
      });
  const std::vector<double> thresholds = read_thresholds(key, *voxels.values);
  const auto class_of = [thresholds](double value) {
    return static_cast<double>(std::ranges::upper_bound(thresholds, value) - thresholds.begin());
  };
  voxels.values = mapped(std::move(voxels.values), class_of, {});
  if (!voxels.formula.empty()) {
    std::string classes = "0";
    for (const double threshold : thresholds) {
      classes += fmt::format(" + (({}) >= {})", voxels.formula, threshold);
    }
    voxels.formula = classes;
  }
}

}  // namespace

Voxels read_voxels(const DeckValue& image, const Grid& grid) {
  const DeckValue formula = image["formula"];
  Voxels voxels = formula ? Voxels{std::make_unique<ExpressionVolume>(
                                       read_grid_formula(as_formula_image(image)["formula"], grid)),
                                   read_formula(formula, "")}
                          : Voxels{open_file_on_grid(image, grid)};
  if (const DeckValue threshold = image["threshold"]) {
    apply_thresholds(threshold, formula ? "the formula" : image["file"].text(), voxels);
  }
  return voxels;
}

std::unique_ptr<Volume> open_cropped_image(const DeckValue& image) {
  return open_image(image).values;
}

std::optional<Grid> uncropped_scan(const DeckValue& image, const Grid& grid) {
  if (!image["crop"] || !image["file"]) {
    return std::nullopt;
  }
  Grid scan = grid;
  scan.shape = open_whole_image(image).values->shape();
  const Triple<Range> box = read_crop_box(image["crop"], scan.shape);
  for (int axis = 0; axis < 3; ++axis) {
    scan.origin[axis] -= static_cast<double>(box[axis].begin) * grid.spacing[axis];
  }
  return scan;
}

std::optional<FileOutline> image_outline(const DeckValue& image) {
  if (image["formula"]) {
    as_formula_image(image);
    return std::nullopt;
  }
  const InputVolume voxels = open_image(image);
  return FileOutline{image, repeated_shape(image, voxels.values->shape()), voxels.header.geometry,
                     true};
}

}  // namespace spillway
