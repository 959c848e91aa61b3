#include "solvers/maxwell/thin_mixture.hpp"

#include "io/field/repeated_volume.hpp"
#include "io/formula/cell_means.hpp"

namespace spillway::maxwell {
namespace {

/// A metal's part of each cell, but for the cells beside one that it all but fills.
class ThinParts final : public Volume {
 public:
  explicit ThinParts(std::unique_ptr<Volume> fractions) : fractions_(std::move(fractions)) {}

  Triple<Index> shape() const override { return fractions_->shape(); }

  void read(const Block& block, std::span<double> values) override {
    constexpr double full = 0.9;
    const Index nx = shape()[0];
    const Block wide{block.y.widened(1).clipped({0, shape()[1]}),
                     block.z.widened(1).clipped({0, shape()[2]})};
    std::vector<double> around(wide.rows() * nx);
    fractions_->read(wide, around);
    const auto at = [&](Index x, Index y, Index z) {
      const auto within = [](Index i, Range range) {
        return std::clamp(i, range.begin, range.end - 1) - range.begin;
      };
      return around[(within(z, wide.z) * wide.y.size() + within(y, wide.y)) * nx +
                    within(x, {0, nx})];
    };
    for (Index cell = 0; cell < std::ssize(values); ++cell) {
      const Triple<Index> own = cell_in(block, nx, cell);
      values[cell] = at(own[0], own[1], own[2]);
      for (int other = 0; other < 27 && values[cell] > 0; ++other) {
        if (at(own[0] + other % 3 - 1, own[1] + other / 3 % 3 - 1, own[2] + other / 9 - 1) > full) {
          values[cell] = 0;
        }
      }
    }
  }

 private:
  std::unique_ptr<Volume> fractions_;
};

class ThinMixture final : public Volume {
 public:
  ThinMixture(const Image& image, const std::vector<Material>& materials, const Property& property,
              const Grid& grid)
      : labels_(image.labels.values().volume) {
    for (std::size_t label = 0; label < materials.size(); ++label) {
      const Matter& matter = materials[label].matter;
      const bool thin = image.averaged[label];
      values_.push_back(matter.*property.member);
      is_metal_.push_back(is_metal(matter));
      if (thin || (!is_metal(matter) && image.materials[label].fraction > 0)) {
        const formula::CellMeans region({Expression(image.regions[label]), grid},
                                        formula::MeanQuality::approximate);
        std::unique_ptr<Volume> parts = region.volume();
        if (is_metal(matter)) {
          parts = std::make_unique<ThinParts>(std::move(parts));
        }
        (thin ? thin_ : thick_)
            .push_back({repeated(std::move(parts), grid.shape), values_.back(), is_metal(matter)});
      }
    }
  }

  Triple<Index> shape() const override { return labels_->shape(); }

  void read(const Block& block, std::span<double> values) override {
    std::vector<Sum> sums(values.size());
    add(thin_, block, values, sums);
    std::vector<bool> crossed(values.size());
    std::transform(sums.begin(), sums.end(), crossed.begin(),
                   [](const Sum& sum) { return sum.fraction > 0; });
    if (std::ranges::count(crossed, true) > 0) {
      add(thick_, block, values, sums);
    }
    labels_->read(block, values);
    for (std::size_t cell = 0; cell < values.size(); ++cell) {
      const auto label = static_cast<std::size_t>(values[cell]);
      values[cell] = crossed[cell] && (!is_metal_[label] || sums[cell].has_metal)
                         ? sums[cell].weighted / sums[cell].fraction
                         : values_[label];
    }
  }

 private:
  struct Part {
    std::unique_ptr<Volume> fractions;
    double value;
    bool is_metal;
  };

  struct Sum {
    double fraction = 0;
    double weighted = 0;
    bool has_metal = false;
  };

  static void add(const std::vector<Part>& parts, const Block& block, std::span<double> room,
                  std::vector<Sum>& sums) {
    constexpr double sliver = 1e-8;  // Shapes overlap their neighbours by a little less.
    for (const Part& part : parts) {
      part.fractions->read(block, room);
      for (std::size_t cell = 0; cell < room.size(); ++cell) {
        if (room[cell] > sliver) {
          sums[cell].fraction += room[cell];
          sums[cell].weighted += room[cell] * part.value;
          sums[cell].has_metal = sums[cell].has_metal || part.is_metal;
        }
      }
    }
  }

  std::shared_ptr<Volume> labels_;
  std::vector<double> values_;
  std::vector<bool> is_metal_;
  std::vector<Part> thin_;
  std::vector<Part> thick_;
};

}  // namespace

ThinRule thin_rule(const std::vector<Material>& materials) {
  const auto averages = [&materials](int label, ThinRule::Showing showing) {
    const Material& material = materials[label];
    const bool can = (showing == ThinRule::lost || !is_metal(material.matter)) &&
                     std::ranges::all_of(materials, &std::vector<Pole>::empty, &Material::poles);
    const bool does = material.table["averaged"].choose(can ? 1 : 0, 0) != 0;
    if (!does) {
      return ThinRule::none;
    }
    material.table.note(
        "where it is too thin for the cells, each that it crosses takes the mean of its parts");
    // That is right for a metal sheet, but it thickens a wire, and does not open a gap.
    return is_metal(material.matter) ? ThinRule::partial : ThinRule::whole;
  };
  return {"its echo may be wrong", averages};
}

std::unique_ptr<Volume> thin_mixture(const Image& image, const std::vector<Material>& materials,
                                     const Property& property, const Grid& grid) {
  return std::make_unique<ThinMixture>(image, materials, property, grid);
}

}  // namespace spillway::maxwell
