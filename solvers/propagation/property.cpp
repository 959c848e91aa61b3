#include "solvers/propagation/property.hpp"

#include <cmath>

#include <fmt/format.h>

#include "io/field/mapped_volume.hpp"
#include "io/field/regridded_volume.hpp"
#include "io/field/shared_volume.hpp"
#include "io/formula/expression_volume.hpp"
#include "solvers/propagation/thin_beds.hpp"
#include "solvers/sections/input_field.hpp"
#include "solvers/sections/refinement.hpp"

namespace spillway::propagation {
namespace {

std::unique_ptr<Volume> to_power(std::unique_ptr<Volume> values, int power) {
  if (power == 1) {
    return values;
  }
  return mapped(std::move(values),
                [power](double value) { return 1 / (power == -2 ? value * value : value); }, {});
}

std::unique_ptr<Volume> from_power(std::unique_ptr<Volume> means, int power) {
  if (power == 1) {
    return means;
  }
  // A mean that is not a number gives 0, which the rule refuses.
  const auto root = [power](double mean) {
    return mean > 0 ? 1 / (power == -2 ? std::sqrt(mean) : mean) : 0;
  };
  return mapped(std::move(means), root, {});
}

/// By a `part` of each spacing.
Grid shifted(Grid grid, double part) {
  for (int axis = 0; axis < 3; ++axis) {
    grid.origin[axis] += grid.spans(axis) ? part * grid.spacing[axis] : 0;
  }
  return grid;
}

/// Its means are NaN where the formula is negative, so that the power does not hide that.
formula::CellMeans means_of(const std::string& formula, int power, const Grid& grid) {
  const Expression felt(power == 1 ? formula : fmt::format("1 / sqrt({})^{}", formula, -2 * power));
  return {{felt, grid}, formula::MeanQuality::approximate};
}

}  // namespace

double PropertyRule::number(const DeckValue& key) const {
  if (!key.is_number()) {
    key.expected(fmt::format("a number{}", unit));
  }
  if (!allows(key.number())) {
    key.refuse(fmt::format("it is {}; {}", key.number(), demand));
  }
  return key.number();
}

Property::Property(const DeckValue& key, const Grid& grid, const PropertyRule& rule,
                   std::optional<double> usual)
    : key_(key),
      rule_(rule),
      file_(key.is_table() ? open_model_file(key, grid, rule.is_velocity)
                           : open_formula(grid, usual)),
      samples_(checked(std::move(file_.values))) {
  file_.model.shape = samples_->shape();
  if (needs_means(file_.model, grid)) {
    is_averaged_ = key["averaged"].choose(1, 0) != 0;
  }
}

/// A formula's values at the nodes or, if it has beds too thin for those, over their cells.
ModelFile Property::open_formula(const Grid& grid, std::optional<double> usual) {
  if (!key_ && !usual) {
    key_.expected(fmt::format("a number{}, a formula or {{ file = ... }}", rule_.unit));
  }
  const formula::GridFormula values =
      key_ ? read_grid_formula(key_, grid)
           : formula::GridFormula(Expression(fmt::format("{}", *usual)), grid);
  formula_ = values.formula().text();
  has_jumps_ = values.bounds_in(values.all()).breaks != Triple<bool>{} && !is_noise(values);
  if (rule_.averages == PropertyRule::left_to_equation) {
    return {std::make_unique<ExpressionVolume>(values), grid, false, 1};
  }
  if (rule_.averages == PropertyRule::never) {
    // Each node takes what lies just above it, so that rounding cannot change a bed's thickness.
    return {std::make_unique<ExpressionVolume>(
                formula::GridFormula(values.formula(), shifted(grid, 1e-9))),
            grid, false, 1};
  }
  const formula::CellMeans means = means_of(formula_, rule_.mean_power, grid);
  const bool wants_means =
      rule_.averages == PropertyRule::jumps ? has_jumps_ : has_thin_beds(values, means);
  is_averaged_ = key_["averaged"].choose(wants_means ? 1 : 0, 0) != 0;
  if (is_averaged_) {
    return {from_power(means.volume(), rule_.mean_power), grid, false, 1};
  }
  return {std::make_unique<ExpressionVolume>(values), grid, false, 1};
}

bool Property::has_beds_between_nodes(const Grid& grid) const {
  if (formula_.empty() || !is_averaged_) {
    return is_averaged_;
  }
  // These cells have the nodes for their corners.
  const Grid between = shifted(grid, 0.5);
  return has_thin_beds({Expression(formula_), between},
                       means_of(formula_, rule_.mean_power, between));
}

std::unique_ptr<Volume> Property::checked(std::unique_ptr<Volume> values) const {
  const auto scaled = [rule = rule_, factor = file_.factor](double value) {
    return rule.allows(value * factor) ? value * factor : refused_value;
  };
  const bool is_as_read = key_.is_table() && !key_["formula"];
  const std::string origin = is_as_read ? key_["file"].text() + " holds" : "it is";
  return mapped(
      std::move(values), scaled,
      [origin, cut = file_.cut, demand = rule_.demand](double value, const std::string& cell) {
        return fmt::format("{} {} at {}{}; {}", origin,
                           std::isnan(value) ? "NaN" : fmt::format("{}", value), cell,
                           cut ? " of the part that the grid uses" : "", demand);
      });
}

std::shared_ptr<Volume> Property::on(const Grid& nodes) const {
  const Averaging by_rule = [power = rule_.mean_power](std::unique_ptr<Volume> fine,
                                                       const Triple<CoarseAxis>& axes) {
    return from_power(averaged(to_power(std::move(fine), power), axes), power);
  };
  if (!formula_.empty() && nodes.spacing != file_.model.spacing) {
    return checked(
        std::make_unique<ExpressionVolume>(formula::GridFormula(Expression(formula_), nodes)));
  }
  return regridded(std::make_unique<SharedVolume>(samples_), file_.model, nodes,
                   is_averaged_ ? by_rule : Averaging());
}

std::vector<std::string> spacing_keys_of(std::span<const Property> properties) {
  std::vector<std::string> keys;
  for (const Property& property : properties) {
    if (property.file().borrows_spacing) {
      keys.push_back(property.key().key() + ".spacing = " + format_spacing(property.file().model));
    }
  }
  return keys;
}

Grid finest_grid(Grid grid, std::span<const Property* const> properties) {
  for (const Property* property : properties) {
    const Grid& model = property->file().model;
    for (int axis = 0; axis < 3; ++axis) {
      if (model.spans(axis) && grid.spans(axis) &&
          model.spacing[axis] < (1 - 1e-9) * grid.spacing[axis]) {
        grid.shape[axis] = model.shape[axis];
        grid.spacing[axis] = model.spacing[axis];
        grid.origin[axis] = model.origin[axis];
      }
    }
  }
  return grid;
}

std::shared_ptr<Volume> means_over_cells(const VolumeSet& samples, Grid fine, const Grid& grid,
                                         std::function<double(std::span<const double>)> value) {
  fine.shape = samples.shape();
  return regridded(combined(samples, std::move(value)), fine, grid, averaged);
}

}  // namespace spillway::propagation
