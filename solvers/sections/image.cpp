#include "solvers/sections/image.hpp"

#include <limits>
#include <numeric>

#include <fmt/format.h>

#include "core/text.hpp"
#include "io/field/mapped_volume.hpp"
#include "io/field/repeated_volume.hpp"
#include "io/formula/expression_volume.hpp"
#include "solvers/sections/keys.hpp"
#include "solvers/sections/shapes.hpp"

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

/// In ascending order. A material that shapes are made of needs none.
std::vector<ValueRange> read_value_ranges(const std::vector<DeckValue>& materials,
                                          const std::vector<Shape>& shapes) {
  std::vector<ValueRange> ranges;
  for (int label = 0; label < std::ssize(materials); ++label) {
    const DeckValue& material = materials[label];
    if (!material["value"] && !material["values"] &&
        std::ranges::any_of(shapes,
                            [&](const Shape& shape) { return shape.paint.value == label; })) {
      continue;
    }
    const ValueRange range = read_value_range(material, label);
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

std::unique_ptr<Volume> labels_of(std::unique_ptr<Volume> voxels,
                                  const std::vector<ValueRange>& ranges, const DeckValue& key) {
  auto label_of = [ranges](double value) {
    const auto range = std::partition_point(
        ranges.begin(), ranges.end(), [value](const ValueRange& r) { return r.high < value; });
    return range != ranges.end() && range->low <= value ? range->label : refused_value;
  };
  const auto explain = [file = key.key() == "image.formula" ? "the formula" : key.text(),
                        kind = key.section("image")["threshold"] ? "thresholded" : "voxel"](
                           double value, const std::string& cell) {
    return fmt::format(
        "{} has {} value {} at {}, and no material has it; add a [[material]], or widen one's "
        "'values'",
        file, kind, value, cell);
  };
  return mapped(std::move(voxels), std::move(label_of), explain);
}

/// The labels under any shapes.
struct Ground {
  DeckValue key;
  std::unique_ptr<Volume> labels;
  std::vector<std::string> regions;
};

Ground read_ground(const DeckValue& deck, const std::vector<DeckValue>& materials,
                   const std::vector<Shape>& shapes, const Grid& grid) {
  std::vector<std::string> regions(materials.size(), "0");
  const DeckValue image = deck["image"];
  if (!image) {
    regions.front() = "1";
    return {deck["shape"],
            std::make_unique<ExpressionVolume>(formula::GridFormula(Expression("0"), grid)),
            regions};
  }
  Voxels voxels = read_voxels(image, grid);
  const DeckValue key = image[image["formula"] ? "formula" : "file"];
  const std::vector<ValueRange> ranges = read_value_ranges(materials, shapes);
  for (const ValueRange& range : ranges) {
    regions[range.label] =
        fmt::format("({0}) >= {1} && ({0}) <= {2}", voxels.formula, range.low, range.high);
  }
  regions.resize(voxels.formula.empty() ? 0 : regions.size());
  return {key, labels_of(std::move(voxels.values), ranges, key), regions};
}

/// A mesh has no formula, and very many would take too long to integrate. There are then no
/// regions.
void paint_regions(const std::vector<Shape>& shapes, std::vector<std::string>& regions) {
  constexpr std::size_t most_shapes = 32;
  const bool has_mesh =
      std::ranges::any_of(shapes, [](const Shape& one) { return one.paint.mesh != nullptr; });
  regions.resize(has_mesh || shapes.size() > most_shapes ? 0 : regions.size());
  for (const Shape& shape : shapes) {
    for (int label = 0; label < std::ssize(regions); ++label) {
      const bool adds = shape.paint.value == label;
      std::string& region = regions[label];
      if (region != (adds ? "1" : "0")) {
        region = fmt::format(
            adds ? fmt::runtime("({}) || ({}) != 0") : fmt::runtime("({}) && ({}) == 0"), region,
            shape.paint.inside.text());
      }
    }
  }
}

/// Thin shapes are named here only if their materials have no `regions` to show the harm.
void warn_of_shapes(const std::vector<Shape>& shapes, PaintedVolume& labels, const Image& image,
                    std::optional<double> own_misfit) {
  const bool has_regions = !image.regions.empty();
  constexpr int most_warnings = 8;
  constexpr double most_misfit = 0.2;
  int warnings = 0;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    const DeckValue& table = shapes[i].table;
    const bool thin = shapes[i].thinnest < 1 - 1e-6;
    if ((shapes[i].thinnest < 2 || table["where"]) && shapes[i].thinnest > 0 &&
        image.averaged[static_cast<std::size_t>(shapes[i].paint.value)]) {
      continue;
    }
    const auto showing = table.blame([&] { return labels.showing_of(i); });
    std::string problem;
    if (showing == PaintedVolume::Showing::covered) {
      problem = "paints no cell, since later shapes cover it; put it after them";
    } else if (showing == PaintedVolume::Showing::nowhere && shapes[i].paint.mesh) {
      table["mesh"].refuse(
          "the mesh misses every cell's centre; check its 'scale' and 'offset', or use a finer "
          "grid.spacing");
    } else if (showing == PaintedVolume::Showing::nowhere) {
      problem = thin ? "paints no cell, since it is thinner than one; use a finer grid.spacing"
                     : "paints no cell; check its place against the grid's extent, in metres";
    } else if (thin && !has_regions) {
      problem = fmt::format(
          "is only {:.2g} of a cell thick, so the cells misshape it; use a finer grid.spacing",
          shapes[i].thinnest);
    } else if (own_misfit ? shapes[i].misfit > *own_misfit &&
                                !image.averaged[static_cast<std::size_t>(shapes[i].paint.value)]
                          : shapes[i].misfit > most_misfit && !has_regions) {
      problem = fmt::format(
          "the cells get its thickness wrong by {}; use a grid.spacing that divides its sides",
          format_percent(shapes[i].misfit));
    }
    if (!problem.empty() && ++warnings <= most_warnings) {
      table.warn(problem);
    }
  }
  if (warnings > most_warnings) {
    shapes.front().table.section("shape").warn(fmt::format(
        "{} more paint no cell, or are too thin for the cells", warnings - most_warnings));
  }
}

}  // namespace

bool has_materials(const DeckValue& deck) {
  return deck["image"] || deck["shape"];
}

std::vector<DeckValue> material_tables(const DeckValue& deck, const Schema& properties) {
  const DeckValue list = deck["material"];
  if (!list.is_list() || list.list().empty()) {
    list.refuse(
        deck["image"]
            ? "[image] needs a [[material]], with double brackets, for each range of its values"
            : "[[shape]] needs a [[material]], with double brackets, for the ground and for each "
              "shape");
  }
  std::vector<DeckValue> tables = list.list();
  if (tables.size() > max_materials) {
    list.refuse(fmt::format("there may be at most {} materials; merge some", max_materials));
  }
  const Schema keys = schema::material().with(properties.keys);
  for (const DeckValue& table : tables) {
    table.allow_only(keys);
  }
  return tables;
}

std::vector<DeckValue> property_tables(const DeckValue& section, const DeckValue& deck,
                                       const Schema& properties, const Schema& additions) {
  if (!has_materials(deck)) {
    if (deck["material"]) {
      deck["material"].refuse(
          "materials need an [image] or a [[shape]] that says where they lie; add one");
    }
    return {section};
  }
  for (const std::string_view name : properties.names()) {
    if (const DeckValue key = section[name]) {
      key.refuse(fmt::format("with {}, each [[material]] gives this; remove it here",
                             deck["image"] ? "an [image]" : "a [[shape]]"));
    }
  }
  return material_tables(deck, properties.with(additions.keys));
}

Image read_image(const DeckValue& deck, const std::vector<DeckValue>& materials, const Grid& grid,
                 const EarlyCheck& check_early, const std::optional<ThinRule>& rule) {
  const std::vector<Shape> shapes = read_shapes(deck["shape"], materials, grid);
  Ground ground = read_ground(deck, materials, shapes, grid);
  const DeckValue& key = ground.key;
  std::unique_ptr<Volume> labels = std::move(ground.labels);
  PaintedVolume* painted = nullptr;
  if (!shapes.empty()) {
    std::vector<Paint> paints;
    std::ranges::transform(shapes, std::back_inserter(paints), &Shape::paint);
    auto whole = std::make_unique<PaintedVolume>(repeated(std::move(labels), grid.shape), grid,
                                                 std::move(paints));
    painted = whole.get();
    labels = std::move(whole);
    paint_regions(shapes, ground.regions);
  }
  if (cell_count(labels->shape()) > most_census_cells) {
    check_early(grid, sizeof(Label) + value_bytes(grid.precision));
  }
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
  result.regions = std::move(ground.regions);
  result.averaged = warn_of_thin_materials(deck, result.materials, result.regions, grid, rule);
  if (painted != nullptr) {
    warn_of_shapes(shapes, *painted, result, rule ? rule->most_misfit : std::nullopt);
  }
  return result;
}

std::optional<ScanBox> scan_box_of(const DeckValue& deck, const Grid& grid) {
  return deck["image"]["file"]
             ? std::optional(ScanBox::of(uncropped_scan(deck["image"], grid).value_or(grid)))
             : std::nullopt;
}

void add_materials(Equation& equation, const Image& image) {
  const FieldValues labels = image.labels.values();
  equation.model.labels = equation.add_field(
      {.name = "material",
       .lifetime = Lifetime::constant,
       .element = Element::label,
       .values = FieldValues{labels.key, into_layers(labels.volume, equation.stored)}});
  equation.overview.materials = image.materials;
}

}  // namespace spillway
