#include "solvers/elastic/mixture.hpp"

#include <numeric>

#include <fmt/format.h>

#include "io/field/mapped_volume.hpp"
#include "io/field/regridded_volume.hpp"
#include "io/field/shared_volume.hpp"
#include "io/formula/cell_means.hpp"
#include "solvers/propagation/thin_beds.hpp"

namespace spillway::elastic {
namespace {

using Volumes = std::vector<std::shared_ptr<Volume>>;
using Values = std::span<const double>;

constexpr std::size_t property_count = 5;

formula::CellMeans means_of(const std::string& text, const Grid& grid) {
  return {{Expression(text), grid}, formula::MeanQuality::approximate};
}

/// Means would wipe a random medium out.
bool has_pattern(const std::vector<std::string>& formulas, const Grid& grid) {
  return std::ranges::any_of(formulas, [&](const std::string& text) {
    return is_pattern({Expression(text), grid});
  });
}

bool is_thin(const std::string& text, const Grid& grid) {
  return has_thin_beds({Expression(text), grid}, means_of(text, grid));
}

/// `Mixture::of`, as formulas. One that can be seen to be uniform is a number, and so costs
/// nothing.
std::vector<std::string> formulas_of_sums(const std::vector<Property>& properties,
                                          const Grid& grid) {
  const auto own = [&](int number) { return "(" + properties[number].formula() + ")"; };
  const auto settled = [&](const std::string& text) {
    const formula::GridFormula condition(Expression(text), grid);
    const formula::Interval range = condition.bounds_in(condition.all()).values;
    return range.low == range.high ? fmt::format("{}", range.low) : "(" + text + ")";
  };
  const auto where = [](const std::string& condition, const std::string& value) {
    return condition == "0" ? condition : fmt::format("{} ? {} : 0", condition, value);
  };
  const std::string vp = own(0);
  const std::string vs = own(1);
  const std::string density = own(2);
  const std::string dense =
      settled(fmt::format("{2} > 0 && ({1} > 0 || ({0} > 0 && ({2} >= {3} || {0} >= {4})))", vp, vs,
                          density, densest_gas, fastest_gas));
  const std::string solid = settled(fmt::format("{} > 0 && {} > 0", density, vs));
  const std::string softness = fmt::format("1 / ({} * {}^2)", density, vp);
  const std::string shear_softness = fmt::format("1 / ({} * {}^2)", density, vs);
  return {dense,
          dense + " - " + solid,
          where(dense, density),
          where(dense, softness),
          where(solid, shear_softness),
          where(properties[3].key() ? dense : "0", softness + " / " + own(3)),
          where(properties[4].key() ? solid : "0", shear_softness + " / " + own(4)),

          where(solid, fmt::format("{} * {}^2", density, vs))};
}

/// The grid on which to sample a mix of files and formulas, so that no bed of either is lost.
Grid sampling_grid(const std::vector<Property>& properties, const Grid& grid) {
  constexpr Index refinement = 8;
  Grid fine = grid;
  std::vector<const Property*> finer;
  for (const Property& property : properties) {
    if (property.is_averaged()) {
      finer.push_back(&property);
    }
    for (int axis = 0; axis < 3 && !property.formula().empty(); ++axis) {
      if (property.samples().shape()[axis] > 1 && is_thin(property.formula(), grid)) {
        fine.shape[axis] = refinement * (grid.shape[axis] - 1) + 1;
        fine.spacing[axis] = grid.spacing[axis] / refinement;
      }
    }
  }
  return finest_grid(fine, finer);
}

/// A file between its samples, with no means. It is 0 wherever one of those around is, and so is a
/// density beside air. Otherwise nodes between water or air and rock would hold something slow.
std::shared_ptr<Volume> keeping_zeros(const Property& property, const Grid& grid) {
  constexpr double far_below = -1e100;
  const Grid& model = property.file().model;
  const auto lies_on_nodes = [&](int axis) {
    const double shift = model.index_at(axis, grid.origin[axis]);
    return !model.spans(axis) || (std::abs(model.spacing[axis] / grid.spacing[axis] - 1) < 1e-9 &&
                                  std::abs(shift - std::round(shift)) < 1e-6);
  };
  if (!property.formula().empty() || std::ranges::all_of(std::array{0, 1, 2}, lies_on_nodes)) {
    return property.on(grid);
  }
  constexpr double denser_than_air = 5;
  const bool has_air =
      property.key().key().ends_with("density") &&
      property.key().blame([&] { return census_of(property.samples()); }).max > 2 * densest_gas;
  auto marked = mapped(std::make_unique<SharedVolume>(property.on(model)),
                       [least = has_air && !property.is_averaged() ? denser_than_air : 0](
                           double value) { return value > least ? value : far_below; },
                       {});
  return mapped(regridded(std::move(marked), model, grid, {}),
                [](double value) { return std::max(value, 0.0); }, {});
}

Volumes volumes_on(const std::vector<Property>& properties, const Grid& grid) {
  Volumes volumes;
  for (const Property& property : properties) {
    volumes.push_back(keeping_zeros(property, grid));
  }
  return volumes;
}

}  // namespace

Mixture Mixture::of(const Rock& rock) {
  Mixture mixture;
  mixture.add(rock, 1);
  return mixture;
}

void Mixture::add(const Rock& rock, double part) {
  if (!rock.is_dense()) {
    return;
  }
  sums[dense] += part;
  sums[mass] += part * rock.density;
  sums[softness] += part / rock.stiffness();
  sums[loss] += part / (rock.stiffness() * rock.qp);
  if (rock.matter() == Matter::liquid) {
    sums[liquid] += part;
  } else {
    sums[rigidity] += part * rock.rigidity();
    sums[shear_softness] += part / rock.rigidity();
    sums[shear_loss] += part / (rock.rigidity() * rock.qs);
  }
}

Rock Mixture::rock(const Rock& centre, Thin thin) const {
  constexpr double sliver = 1e-6;  // Shapes overlap their neighbours by a little less.
  constexpr double least_part = 0.1;
  const double part = sums[dense];
  if (part < (thin.crack ? 1 - sliver : least_part) || !(sums[softness] > 0)) {
    return centre.is_dense() ? Rock{} : centre;
  }
  const auto speed = [&](Sum compliance) {
    return part / std::sqrt(sums[compliance] * sums[mass]);
  };
  const auto quality = [&](Sum compliance, Sum lost) {
    return sums[lost] > 0 ? std::min(sums[compliance] / sums[lost], lossless) : lossless;
  };
  Rock mixed{speed(softness), 0, sums[mass], quality(softness, loss)};
  // Shear cannot cross a liquid.
  if (sums[liquid] < (thin.liquid ? sliver : least_part) * part && sums[shear_softness] > 0) {
    // Across an interface compliances add, but along it rigidities do. A node has just one, so it
    // takes Hill's mean of the two. What crosses a thin or a very soft bed matters far more.
    constexpr double most_speed_up = 1.1;
    const double hill = std::sqrt(std::sqrt(sums[shear_softness] * sums[rigidity]) / part);
    const double speed_up = thin.bed ? 1 : std::clamp(hill, 1.0, most_speed_up);
    // The means are taken apart, and their errors must not cost the rock its bulk modulus.
    const double highest_ratio =
        std::max(0.8, centre.vs > 0 && centre.is_dense() ? centre.vs / centre.vp : 0);
    mixed.vs = std::min(speed(shear_softness) * speed_up, highest_ratio * mixed.vp);
    mixed.qs = quality(shear_softness, shear_loss);
  }
  return mixed;
}

Rocks mix_fields(const std::vector<Property>& properties, const Grid& grid) {
  Volumes inputs = volumes_on(properties, grid);
  // A file does not say which of its voids are cracks, so none is lost.
  Mixture::Thin thin{true, true, true};
  std::vector<std::string> stated;
  std::ranges::transform(properties, std::back_inserter(stated), &Property::formula);
  if (std::ranges::count(stated, "") == 0) {
    const bool has_beds = std::ranges::any_of(properties, [&](const Property& one) {
      return one.varies() && is_thin(one.formula(), grid);
    });
    if (!has_pattern(stated, grid) &&
        (has_beds || std::ranges::any_of(properties, &Property::has_jumps))) {
      const std::vector<std::string> formulas = formulas_of_sums(properties, grid);
      for (const std::string& text : formulas) {
        inputs.push_back(means_of(text, grid).volume());
      }
      thin = {is_thin(formulas[Mixture::liquid], grid),
              is_thin("1 - " + formulas[Mixture::dense], grid), has_beds || grid.dimensions() == 1};
    }
  } else if (const Grid fine = sampling_grid(properties, grid); fine.spacing != grid.spacing) {
    const VolumeSet samples(volumes_on(properties, fine));
    for (int sum = 0; sum < Mixture::sum_count; ++sum) {
      inputs.push_back(means_over_cells(
          samples, fine, grid, [sum](Values own) { return Mixture::of(Rock::of(own)).sums[sum]; }));
    }
  }
  if (inputs.size() == property_count) {
    return {VolumeSet(std::move(inputs)), Rock::of};
  }
  return {VolumeSet(std::move(inputs)), [thin](Values own) {
            Mixture mixture;
            std::ranges::copy(own.subspan(property_count), mixture.sums.begin());
            return mixture.rock(Rock::of(own), thin);
          }};
}

Rocks mix_materials(const std::vector<Rock>& materials, std::shared_ptr<Volume> labels,
                    const std::vector<std::string>& regions, const std::vector<bool>& thin,
                    const Grid& grid) {
  Volumes inputs{std::move(labels)};
  if (!has_pattern(regions, grid)) {
    for (const std::string& region : regions) {
      inputs.push_back(means_of(region, grid).volume());
    }
  }
  return {VolumeSet(std::move(inputs)),
          [materials, thin, is_line = grid.dimensions() == 1](Values own) {
            const auto label = static_cast<std::size_t>(own[0]);
            const Values parts = own.subspan(1);
            if (parts.empty() || parts[label] == 1) {
              return materials[label];
            }
            const double whole = std::accumulate(parts.begin(), parts.end(), 0.0);
            Mixture mixture;
            Mixture::Thin crossed{.bed = is_line};
            for (std::size_t i = 0; i < parts.size(); ++i) {
              mixture.add(materials[i], parts[i] / whole);
              const bool is_sheet = thin[i] && parts[i] > 0;
              crossed.bed = crossed.bed || is_sheet;
              crossed.liquid =
                  crossed.liquid || (is_sheet && materials[i].matter() == Matter::liquid);
              crossed.crack = crossed.crack || (is_sheet && !materials[i].is_dense());
            }
            return mixture.rock(materials[label], crossed);
          }};
}

}  // namespace spillway::elastic
