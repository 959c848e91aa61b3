#include "solvers/sections/image.hpp"

#include <limits>
#include <numeric>

#include <fmt/format.h>

#include "core/text.hpp"
#include "io/field/mapped_volume.hpp"
#include "io/formula/expression_volume.hpp"
#include "kernels/stencil.hpp"
#include "solvers/sections/grid_section.hpp"
#include "solvers/sections/signal.hpp"
#include "solvers/sections/stated_spacing.hpp"
#include "solvers/sections/thin_materials.hpp"

namespace spillway {
namespace {

constexpr std::size_t max_materials = std::size_t{std::numeric_limits<Label>::max()} + 1;

/// The voxel values, both ends included, that stand for one material.
struct ValueRange {
  double low;
  double high;
  int label;
};

ValueRange read_value_range(const DeckValue& material, int label) {
  const DeckValue one = material["value"];
  const DeckValue many = material["values"];
  if (static_cast<bool>(one) == static_cast<bool>(many)) {
    material.refuse("give either value = N or values = [lowest, highest]");
  }
  if (one) {
    return {one.number(), one.number(), label};
  }
  const std::vector<DeckValue> ends = many.list(2, "[lowest, highest]");
  if (ends[0].number() > ends[1].number()) {
    many.refuse("the range is backwards; write [lowest, highest]");
  }
  return {ends[0].number(), ends[1].number(), label};
}

/// In ascending order.
std::vector<ValueRange> read_value_ranges(const std::vector<DeckValue>& materials) {
  std::vector<ValueRange> ranges;
  for (const DeckValue& material : materials) {
    const ValueRange range = read_value_range(material, static_cast<int>(ranges.size()));
    for (const ValueRange& earlier : ranges) {
      if (range.low <= earlier.high && earlier.low <= range.high) {
        material[material["value"] ? "value" : "values"].refuse(fmt::format(
            "voxel value {} belongs to {} too; ranges include both ends and must not overlap",
            std::max(range.low, earlier.low), materials[earlier.label].key()));
      }
    }
    ranges.push_back(range);
  }
  std::sort(ranges.begin(), ranges.end(),
            [](const ValueRange& a, const ValueRange& b) { return a.low < b.low; });
  return ranges;
}

InputVolume open_image(const DeckValue& image) {
  KeyList keys = volume_keys();
  keys.insert(keys.end(), {"repeat", "formula"});
  return open_input(image.allow_only(keys), InputRole::image);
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

std::unique_ptr<Volume> open_voxels(const DeckValue& image, const Grid& grid) {
  if (image["formula"]) {
    return std::make_unique<ExpressionVolume>(
        read_grid_formula(image.allow_only({"formula"})["formula"], grid));
  }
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

std::unique_ptr<Volume> labels_of(std::unique_ptr<Volume> voxels,
                                  const std::vector<ValueRange>& ranges, const DeckValue& key) {
  auto label_of = [ranges](double value) {
    const auto range = std::partition_point(
        ranges.begin(), ranges.end(), [value](const ValueRange& r) { return r.high < value; });
    return range != ranges.end() && range->low <= value ? range->label : refused_value;
  };
  const auto explain = [file = key.key() == "image.formula" ? "the formula" : key.text()](
                           double value, const std::string& cell) {
    return fmt::format(
        "{} has voxel value {} at {}, and no material has it; add a [[material]], or widen one's "
        "'values'",
        file, value, cell);
  };
  return mapped(std::move(voxels), std::move(label_of), explain);
}

}  // namespace

std::vector<DeckValue> material_tables(const DeckValue& deck, const KeyList& properties) {
  const DeckValue list = deck["material"];
  if (!list.is_list() || list.list().empty()) {
    list.refuse("[image] needs a [[material]], with double brackets, for each range of its values");
  }
  std::vector<DeckValue> tables = list.list();
  if (tables.size() > max_materials) {
    list.refuse(fmt::format("there may be at most {} materials; merge some", max_materials));
  }
  KeyList keys{"name", "value", "values"};
  keys.insert(keys.end(), properties.begin(), properties.end());
  for (const DeckValue& table : tables) {
    table.allow_only(keys);
  }
  return tables;
}

Image read_image(const DeckValue& deck, const std::vector<DeckValue>& materials, const Grid& grid,
                 const EarlyCheck& check_early) {
  const DeckValue image = deck["image"];
  std::unique_ptr<Volume> voxels = open_voxels(image, grid);
  const DeckValue key = image[image["formula"] ? "formula" : "file"];
  const std::vector<ValueRange> ranges = read_value_ranges(materials);
  if (cell_count(voxels->shape()) > most_census_cells) {
    check_early(grid, sizeof(Label) + value_bytes(grid.precision));
  }
  std::unique_ptr<Volume> labels = labels_of(std::move(voxels), ranges, key);
  Volume& unrepeated = *labels;

  std::vector<double> counts(materials.size());
  const BlockVisitor count = [&](const Block&, std::span<const double> values) {
    std::array<Index, max_materials> found{};
    for (const double label : values) {
      ++found[static_cast<int>(label)];
    }
    std::ranges::transform(counts, found, counts.begin(),
                           [](double sum, Index more) { return sum + static_cast<double>(more); });
  };
  Image result{{key, std::move(labels), grid.shape, count}};
  bool sampled = result.labels.sampled();
  if (sampled && std::ranges::count(counts, 0.0) > 0) {  // Only all the cells can show it absent.
    std::ranges::fill(counts, 0);
    key.blame([&] { census_of(unrepeated, Portion{}, count); });
    sampled = false;
  }
  const double cells = std::accumulate(counts.begin(), counts.end(), 0.0);
  for (const DeckValue& table : materials) {
    result.materials.push_back({table["name"].is_text() ? table["name"].text() : table.key(),
                                counts[result.materials.size()] / cells, sampled});
  }
  if (image["formula"]) {
    result.regions.resize(ranges.size());
    for (const ValueRange& range : ranges) {
      result.regions[range.label] =
          fmt::format("({0}) >= {1} && ({0}) <= {2}", read_formula(key, ""), range.low, range.high);
    }
  }
  warn_of_thin_materials(deck, result.materials, result.regions, grid);
  return result;
}

std::optional<FileOutline> image_outline(const DeckValue& image) {
  if (image["formula"]) {
    image.allow_only({"formula"});
    return std::nullopt;
  }
  const InputVolume voxels = open_image(image);
  return FileOutline{image, repeated_shape(image, voxels.values->shape()), voxels.header.geometry,
                     true};
}

}  // namespace spillway
