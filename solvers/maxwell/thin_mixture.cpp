#include "solvers/maxwell/thin_mixture.hpp"

#include "io/field/repeated_volume.hpp"
#include "io/formula/cell_means.hpp"

namespace spillway::maxwell {
namespace {

/// Any part of it would make a whole cell a mirror.
bool is_metal(const Matter& matter) {
  return matter.is_perfect_conductor() || matter.conductivity > 1e3;
}

class ThinMixture final : public Volume {
 public:
  ThinMixture(const Image& image, const std::vector<Material>& materials, const Property& property,
              const Grid& grid)
      : labels_(image.labels.values().volume) {
    for (std::size_t label = 0; label < materials.size(); ++label) {
      const Matter& matter = materials[label].matter;
      const bool thin = image.averaged[label];
      values_.push_back(matter.*property.member);
      keeps_its_cells_.push_back(!thin && is_metal(matter));
      if (thin || (!is_metal(matter) && image.materials[label].fraction > 0)) {
        const formula::CellMeans region({Expression(image.regions[label]), grid},
                                        formula::MeanQuality::approximate);
        (thin ? thin_ : thick_).push_back({repeated(region.volume(), grid.shape), values_.back()});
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
      values[cell] = crossed[cell] && !keeps_its_cells_[label]
                         ? sums[cell].weighted / sums[cell].fraction
                         : values_[label];
    }
  }

 private:
  struct Part {
    std::unique_ptr<Volume> fractions;
    double value;
  };

  struct Sum {
    double fraction = 0;
    double weighted = 0;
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
        }
      }
    }
  }

  std::shared_ptr<Volume> labels_;
  std::vector<double> values_;
  std::vector<bool> keeps_its_cells_;
  std::vector<Part> thin_;
  std::vector<Part> thick_;
};

}  // namespace

ThinRule thin_rule(const std::vector<Material>& materials) {
  const auto averages = [&materials](int label, bool lost) {
    const Material& material = materials[label];
    const bool can = (lost || !is_metal(material.matter)) &&
                     std::ranges::all_of(materials, &std::vector<Pole>::empty, &Material::poles);
    const bool does = material.table["averaged"].choose(can ? 1 : 0, 0) != 0;
    if (does) {
      material.table.note(material.matter.is_perfect_conductor()
                              ? "it is thinner than the cells, so it fills each that it crosses"
                              : "it is too thin for the cells, so each that it crosses takes the "
                                "mean of its parts");
    }
    return does;
  };
  return {"its echo may be wrong", averages};
}

std::unique_ptr<Volume> thin_mixture(const Image& image, const std::vector<Material>& materials,
                                     const Property& property, const Grid& grid) {
  return std::make_unique<ThinMixture>(image, materials, property, grid);
}

}  // namespace spillway::maxwell
