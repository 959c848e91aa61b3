#include "solvers/wave/initial.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "io/field/labelled_volume.hpp"
#include "io/field/repeated_volume.hpp"
#include "io/field/shared_volume.hpp"
#include "solvers/propagation/samples.hpp"
#include "solvers/sections/boundary.hpp"
#include "solvers/wave/property_rules.hpp"

namespace spillway::wave {
namespace {

/// A volume that is 0 outside a box.
class BoxedVolume final : public Volume {
 public:
  BoxedVolume(std::unique_ptr<Volume> source, const Triple<Range>& box)
      : source_(std::move(source)), box_(box) {}

  Triple<Index> shape() const override { return source_->shape(); }

  void read(const Block& block, std::span<double> values) override {
    source_->read(block, values);
    const Index nx = shape()[0];
    for (Index row = 0; row < block.rows(); ++row) {
      const bool is_inside = box_[1].contains(block.y_of(row)) && box_[2].contains(block.z_of(row));
      const std::span own = values.subspan(row * nx, nx);
      std::ranges::fill(own.first(is_inside ? box_[0].begin : nx), 0);
      std::ranges::fill(own.subspan(box_[0].end), 0);
    }
  }

 private:
  std::unique_ptr<Volume> source_;
  Triple<Range> box_;
};

std::vector<DeckValue> material_keys(const DeckValue& deck) {
  std::vector<DeckValue> found;
  for (const DeckValue& table :
       deck["material"].is_list() ? deck["material"].list() : std::vector<DeckValue>{}) {
    found.push_back(table[keys::initial.name]);
  }
  return found;
}

std::vector<double> line_through(Volume& volume, const Triple<Index>& node, int axis) {
  const Triple<Index> shape = volume.shape();
  Block whole{{node[1], node[1] + 1}, {node[2], node[2] + 1}};
  if (axis > 0) {
    (axis == 1 ? whole.y : whole.z) = {0, shape[axis]};
  }
  std::vector<double> line;
  for (const Block& block : blocks_within(shape[0], whole)) {
    std::vector<double> rows(block.rows() * shape[0]);
    volume.read(block, rows);
    for (Index cell = axis == 0 ? 0 : node[0]; cell < std::ssize(rows);
         cell += axis == 0 ? 1 : shape[0]) {
      line.push_back(rows[cell]);
    }
  }
  return line;
}

/// A line with its images in the faces that reflect. They fade, so that they add no edge of their
/// own to its spectrum.
std::vector<double> with_images(const std::vector<double>& line, const Domain& domain, int axis) {
  const auto count = static_cast<int>(line.size());
  const std::array reflects{domain.reflects(2 * axis), domain.reflects(2 * axis + 1)};
  const Index reach =
      std::min<Index>((reflects[0] && reflects[1] ? 4 : 1) * Index{count - 1}, 1 << 20);
  const Axis nodes{count, Axis::Ends::mirror_through, domain.faces[2 * axis].kind == Face::free,
                   domain.faces[2 * axis + 1].kind == Face::free};
  std::vector<double> longer;
  for (Index node = reflects[0] ? -reach : 0; node < count + (reflects[1] ? reach : 0); ++node) {
    const Axis::Image image = nodes.fold(static_cast<int>(node));
    const double beyond = static_cast<double>(std::max<Index>({-node, node + 1 - count, 0})) /
                          static_cast<double>(reach);
    longer.push_back((image.negated ? -1 : 1) * line[image.index] *
                     std::pow(std::cos(std::numbers::pi / 2 * beyond), 2));
  }
  return longer;
}

/// Finds the node at which a field bends most, from the blocks of a census.
struct SharpestNode {
  Index columns;
  Triple<Index> node{};
  double bend = 0;

  void operator()(const Block& block, std::span<const double> values) {
    const Triple<Index> counts{columns, block.y.size(), block.z.size()};
    const Triple<Index> strides{1, columns, columns * block.y.size()};
    for (Index row = 0; row < block.rows(); ++row) {
      for (Triple<Index> own{0, row % counts[1], row / counts[1]}; own[0] < columns; ++own[0]) {
        const Index cell = row * columns + own[0];
        for (int axis = 0; axis < 3; ++axis) {
          const bool is_inside = own[axis] > 0 && own[axis] + 1 < counts[axis];
          const double here = is_inside ? std::abs(values[cell - strides[axis]] +
                                                   values[cell + strides[axis]] - 2 * values[cell])
                                        : 0;
          if (here > bend) {
            bend = here;
            node = cell_in(block, columns, cell);
          }
        }
      }
    }
  }
};

void warn_of_cut(const FieldValues& initial, const Triple<Index>& summit, const Domain& domain) {
  constexpr double much = 0.02;
  for (int face = 0; face < face_count; ++face) {
    if (domain.faces[face].kind == Face::rigid) {
      continue;
    }
    const std::vector<double> line = line_through(*initial.volume, summit, face / 2);
    if (const double edge =
            std::abs((face % 2 == 0 ? line.front() : line.back()) / line[summit[face / 2]]);
        edge > much) {
      initial.key.warn(fmt::format(
          R"(it has {} of its peak at {}, where it is cut off; make the grid larger, or that face "rigid")",
          format_percent(edge), face_names[face]));
    }
  }
}

/// What a receiver hears of the shape, along the sharpest of the lines through some `nodes`.
Wavelet wavelet_of(Volume& initial, const std::array<Triple<Index>, 2>& nodes, double speed,
                   const Domain& domain) {
  Wavelet widest;
  for (int number = 0; number < 6; ++number) {
    const int axis = number % 3;
    const std::vector<double> line = line_through(initial, nodes[number / 3], axis);
    const double peak = std::max(std::ranges::max(line), -std::ranges::min(line));
    if (!domain.grid.spans(axis) || peak == 0) {
      continue;
    }
    const std::vector<double> values = with_images(line, domain, axis);
    const Samples samples{values, nullptr, 0, domain.grid.spacing[axis] / speed};
    Wavelet own{.band = band_of(values, samples.interval), .peak = peak};
    describe(samples, own);
    widest = own.band.highest > widest.band.highest ? own : widest;
  }
  return {.at = [](double) { return 0.0; },
          .band = widest.band,
          .peak = widest.peak,
          .integral = widest.integral};
}

}  // namespace

bool has_initial(const DeckValue& deck) {
  return deck["wave"][keys::initial.name] ||
         std::ranges::any_of(material_keys(deck), [](const DeckValue& key) { return bool{key}; });
}

std::optional<FieldValues> read_initial(const DeckValue& deck, const Medium& medium, Scene& scene) {
  const Grid& grid = scene.domain.grid;
  const auto read = [&](const DeckValue& key) {
    const Property property(key, grid, keys::initial, 0);
    key.blame([&] { census_of(property.samples(), Portion{}); });
    return property.on(grid);
  };
  const auto whole = [&](std::shared_ptr<Volume> values) -> std::shared_ptr<Volume> {
    return repeated(std::make_unique<SharedVolume>(std::move(values)), grid.shape);
  };
  FieldValues initial{deck["wave"][keys::initial.name], read(deck["wave"][keys::initial.name])};
  std::vector<LabelledVolume::Part> parts;
  int label = 0;
  for (const DeckValue& key : material_keys(deck)) {
    if (key) {
      parts.push_back({label, whole(read(key))});
      initial.key = initial.key ? initial.key : key;
    }
    ++label;
  }
  if (!parts.empty()) {
    initial.volume = std::make_shared<LabelledVolume>(
        whole(initial.volume), medium.image->labels.values().volume, std::move(parts),
        LabelledVolume::Change::replace);
  }
  SharpestNode sharpest{initial.volume->shape()[0]};
  const Census found =
      initial.key.blame([&] { return census_of(*initial.volume, Portion{}, std::ref(sharpest)); });
  if (found.min == 0 && found.max == 0) {
    if (scene.sources.live.empty()) {
      initial.key.refuse(
          "it is 0 at every node, and there is no [[source]]; check its place and size against the "
          "grid, in metres");
    }
    if (!initial.key.is_number()) {
      initial.key.warn(
          "it is 0 at every node; check its place and size against the grid, in metres");
    }
    return std::nullopt;
  }
  Triple<Index> summit = found.max >= -found.min ? found.highest : found.lowest;
  Triple<double> position{};
  for (int axis = 0; axis < 3; ++axis) {
    summit[axis] = initial.volume->shape()[axis] > 1 ? summit[axis] : grid.shape[axis] / 2;
    position[axis] = grid.centre(axis, summit[axis]);
  }
  initial.volume = whole(initial.volume);
  warn_of_cut(initial, summit, scene.domain);
  Sources& sources = scene.sources;
  sources.live.push_back({.position = position,
                          .delay = 0,
                          .amplitude = 1,
                          .wavelet = sources.wavelets.size(),
                          .is_spread = true});
  sources.wavelets.push_back(wavelet_of(*initial.volume,
                                        {summit, sharpest.bend > 0 ? sharpest.node : summit},
                                        scene.speeds.sketch.at(position), scene.domain));
  sources.onsets.push_back(0);
  return initial;
}

FieldValues within_faces(const FieldValues& initial, const Domain& domain) {
  Triple<Range> box;
  for (int axis = 0; axis < 3; ++axis) {
    const auto held = [&](int face) { return domain.faces[face].kind == Face::free ? 1 : 0; };
    box[axis] = {domain.margin()[axis] + held(2 * axis),
                 domain.margin()[axis] + domain.grid.shape[axis] - held(2 * axis + 1)};
  }
  return {initial.key,
          std::make_shared<BoxedVolume>(into_layers(initial.volume, domain.stored()), box)};
}

}  // namespace spillway::wave
