#include "solvers/wave/velocity.hpp"

#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "io/field/mapped_volume.hpp"
#include "io/field/regridded_volume.hpp"
#include "io/formula/expression_volume.hpp"
#include "solvers/propagation/thin_beds.hpp"
#include "solvers/wave/velocity_file.hpp"

namespace spillway::wave {
namespace {

void warn_of_units(const DeckValue& key, double fastest) {
  constexpr double slower_than_any_gas = 20;
  constexpr double faster_than_diamond = 20'000;
  if (fastest < slower_than_any_gas) {
    key.warn(fmt::format("the fastest is {:.4g} m/s, which looks like km/s; multiply by 1000{}",
                         fastest, key.is_table() ? ", with scale = 1000 beside the file" : ""));
  } else if (fastest > faster_than_diamond) {
    key.warn(
        fmt::format("the fastest is {:.4g} m/s, more than in any solid; check the units", fastest));
  }
}

std::unique_ptr<Volume> positive(std::unique_ptr<Volume> source, const DeckValue& key, double scale,
                                 bool cut) {
  const auto scaled = [scale](double value) {
    return value * scale > 0 && std::isfinite(value * scale) ? value * scale : refused_value;
  };
  const bool is_as_read = key.is_table() && !key["formula"];
  const std::string origin = is_as_read ? key["file"].text() + " holds" : "it is";
  return mapped(std::move(source), scaled, [origin, cut](double value, const std::string& cell) {
    return fmt::format("{} {} at {}{}; every velocity must be a finite number above 0", origin,
                       std::isnan(value) ? "NaN" : fmt::format("{}", value), cell,
                       cut ? " of the part that the grid uses" : "");
  });
}

// It is the mean of 1 / c^2 over a cell that gives a thin bed its echo.
std::unique_ptr<Volume> to_squared_slowness(std::unique_ptr<Volume> velocity) {
  return mapped(std::move(velocity), [](double value) { return 1 / (value * value); }, {});
}

std::unique_ptr<Volume> from_squared_slowness(std::unique_ptr<Volume> slowness) {
  // A mean that is not a number gives 0, which the check of the velocity refuses.
  return mapped(std::move(slowness),
                [](double value) { return value > 0 ? 1 / std::sqrt(value) : 0; }, {});
}

/// A formula's values at the nodes or, if it has beds too thin for those, over their cells.
std::unique_ptr<Volume> open_velocity_formula(const DeckValue& key, const Grid& grid) {
  const formula::GridFormula velocity = read_grid_formula(key, grid);
  // Where the formula is no velocity this is NaN, so that squaring does not hide it.
  const Expression slowness(fmt::format("1 / sqrt({})^4", velocity.formula().text()));
  const formula::CellMeans means({slowness, grid}, formula::MeanQuality::approximate);
  if (key["averaged"].choose(has_thin_beds(velocity, means) ? 1 : 0, 0) != 0) {
    return from_squared_slowness(means.volume());
  }
  return std::make_unique<ExpressionVolume>(velocity);
}

std::unique_ptr<Volume> onto_nodes(const DeckValue& key, std::unique_ptr<Volume> source,
                                   const Grid& model, const Grid& grid) {
  const Averaging by_slowness = [](std::unique_ptr<Volume> fine, const Triple<CoarseAxis>& axes) {
    return from_squared_slowness(averaged(to_squared_slowness(std::move(fine)), axes));
  };
  const bool averages = needs_means(model, grid) && key["averaged"].choose(1, 0) != 0;
  return regridded(std::move(source), model, grid, averages ? by_slowness : Averaging());
}

}  // namespace

Velocity::Velocity(const DeckValue& key, const Grid& grid, Ranks& ranks,
                   const std::function<void()>& before_long_census, Speeds& speeds)
    : key_(key) {
  if (!key) {
    key.expected("a number in m/s, a formula or { file = ... }");
  }
  VelocityFile file = key.is_table()
                          ? open_velocity_file(key, grid)
                          : VelocityFile{open_velocity_formula(key, grid), grid, false, 1};
  std::unique_ptr<Volume> source =
      positive(std::move(file.values), key, file.to_metres_per_second, file.cut);
  Grid& model = file.model;
  model.shape = source->shape();
  if (file.borrows_spacing) {
    model_tied_to_grid_ = model;
  }
  if (model.cells() > most_census_cells) {
    before_long_census();
  }
  speeds.sketch = VelocitySketch(model);
  const Census own = key.blame([&] {
    return census_of(*source, ranks.portion(),
                     std::bind_front(&VelocitySketch::take, &speeds.sketch));
  });
  speeds.slowest = ranks.least(own.min);
  speeds.fastest = ranks.most(own.max);
  speeds.sketch.join(ranks);
  if (!doubt_reading(key, file, speeds.fastest)) {
    warn_of_units(key, speeds.fastest);
  }
  on_nodes_ = onto_nodes(key, std::move(source), model, grid);
}

FieldValues Velocity::squared(const StoredGrid& stored, double scale) {
  return {key_,
          mapped(into_layers(std::move(on_nodes_), stored),
                 [scale](double velocity) { return (velocity * scale) * (velocity * scale); }, {})};
}

}  // namespace spillway::wave
