#include "solvers/wave/velocity.hpp"

#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "io/field/averaged_volume.hpp"
#include "io/field/mapped_volume.hpp"
#include "io/field/resampled_volume.hpp"
#include "io/field/upright_volume.hpp"
#include "io/formula/centre_check.hpp"
#include "io/formula/expression_volume.hpp"
#include "io/formula/texture.hpp"
#include "solvers/sections/grid_section.hpp"

namespace spillway::wave {
namespace {

/// A file of one plane is a section, [z, x], if the grid has depth.
std::unique_ptr<Volume> open_model(const DeckValue& key, bool grid_has_depth) {
  KeyList keys = volume_keys();
  keys.insert(keys.end(), {"spacing", "origin", "scale"});
  std::unique_ptr<Volume> file = read_volume(key.allow_only(keys));
  if (grid_has_depth && file->shape()[2] == 1) {
    return std::make_unique<UprightVolume>(std::move(file));
  }
  return file;
}

/// Where a file's samples lie: on the grid's own nodes, unless the deck says otherwise.
Grid model_grid(const DeckValue& key, const Triple<Index>& shape, const Grid& grid) {
  Grid model = grid;
  model.shape = shape;
  if (key["spacing"]) {
    model.spacing = read_spacing(key["spacing"]);
  }
  if (key["origin"]) {
    model.origin = key["origin"].triple(std::mem_fn(&DeckValue::number));
  }
  return model;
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

void check_covers(const DeckValue& key, const Grid& model, const Grid& grid) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!model.spans(axis)) {
      continue;
    }
    if (!key["spacing"] && !key["origin"] && model.shape[axis] != grid.shape[axis]) {
      key.refuse(fmt::format(
          "{} has {} nodes (x, y, z) but the grid has {}; make them agree, remembering that arrays "
          "are stored as [z, y, x], or give the file's own 'spacing' to resample it",
          key["file"].text(), format_shape(model.shape), format_shape(grid.shape)));
    }
    if (!key["origin"] && grid.origin[axis] != 0 && grid.spans(axis) &&
        model.index_at(axis, grid.far_face(axis)) < static_cast<double>(model.shape[axis] - 2)) {
      key["origin"].refuse(
          fmt::format("missing, and the grid starts at {} = {} m and covers only part of the file; "
                      "say where the "
                      "file's first sample lies, such as [0, 0, 0]",
                      axis_names[axis], grid.origin[axis]));
    }
    // A model of n samples is often said to be n spacings long.
    if (model.index_at(axis, grid.origin[axis]) < -1 ||
        model.index_at(axis, grid.far_face(axis)) > static_cast<double>(model.shape[axis]) + 1e-6) {
      key.refuse(fmt::format(
          "{} covers {} from {:.9g} to {:.9g} m, but the grid reaches from {:.9g} to {:.9g}; make "
          "the grid smaller, or correct the file's 'spacing' and 'origin'",
          key["file"].text(), axis_names[axis], model.origin[axis], model.far_face(axis),
          grid.origin[axis], grid.far_face(axis)));
    }
  }
}

/// Cuts the file, and `model` with it, down to the samples that the grid's nodes lie among.
std::unique_ptr<Volume> used_part(std::unique_ptr<Volume> file, Grid& model, const Grid& grid) {
  Triple<double> first{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto last = static_cast<double>(model.shape[axis] - 1);
    first[axis] = std::clamp(std::floor(model.index_at(axis, grid.origin[axis]) + 1e-9), 0.0, last);
    const double end = std::ceil(model.index_at(axis, grid.far_face(axis)) - 1e-9);
    model.shape[axis] = std::llround(std::clamp(end, first[axis], last) - first[axis]) + 1;
    model.origin[axis] += first[axis] * model.spacing[axis];
  }
  if (model.shape == file->shape()) {
    return file;
  }
  return resampled(std::move(file), model.shape, first, {1, 1, 1});
}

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

std::unique_ptr<Volume> positive(std::unique_ptr<Volume> source, const DeckValue& key, bool cut) {
  const double scale = key.is_table() && key["scale"] ? key["scale"].positive() : 1;
  const auto scaled = [scale](double value) {
    return value * scale > 0 && std::isfinite(value * scale) ? value * scale : refused_value;
  };
  const std::string origin = key.is_table() ? key["file"].text() + " holds" : "it is";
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
  constexpr double few = 0.02;
  const formula::GridFormula velocity = read_grid_formula(key, grid);
  // Where the formula is no velocity this is NaN, so that squaring does not hide it.
  const Expression slowness(fmt::format("1 / sqrt({})^4", velocity.formula().text()));
  const formula::CellMeans means({slowness, grid}, formula::MeanQuality::approximate);
  // Random media and fine ripples are patterns for the nodes, but fine beds are not.
  const bool has_jumps = velocity.bounds_in(velocity.all()).breaks != Triple<bool>{};
  const bool pattern = has_jumps ? is_noise(velocity) : is_rough(velocity);
  const formula::ThinFeatures thin = pattern ? formula::ThinFeatures{} : find_thin_features(means);
  if (key["averaged"].choose(thin.missed + thin.narrow > few ? 1 : 0, 0) != 0) {
    return from_squared_slowness(means.volume());
  }
  return std::make_unique<ExpressionVolume>(velocity);
}

/// Averages the `model` along the axes on which it is finer than the grid, and interpolates it
/// along the others.
std::unique_ptr<Volume> onto_nodes(const DeckValue& key, std::unique_ptr<Volume> source,
                                   const Grid& model, const Grid& grid) {
  Triple<Index> shape = grid.shape;
  Triple<double> first{};
  Triple<double> step{};
  Triple<bool> finer{};
  for (int axis = 0; axis < 3; ++axis) {
    shape[axis] = source->shape()[axis] > 1 ? shape[axis] : 1;
    step[axis] = grid.spacing[axis] / model.spacing[axis];
    first[axis] = model.index_at(axis, grid.origin[axis]);
    finer[axis] = shape[axis] > 1 && step[axis] > 1 + 1e-9;
  }
  if (finer != Triple<bool>{} && key["averaged"].choose(1, 0) != 0) {
    Triple<CoarseAxis> axes{};
    for (int axis = 0; axis < 3; ++axis) {
      axes[axis] = finer[axis] ? CoarseAxis{shape[axis], std::exchange(first[axis], 0),
                                            std::exchange(step[axis], 1)}
                               : CoarseAxis{source->shape()[axis]};
    }
    source = from_squared_slowness(averaged(to_squared_slowness(std::move(source)), axes));
  }
  return resampled(std::move(source), shape, first, step);
}

}  // namespace

Velocity::Velocity(const DeckValue& key, const Grid& grid, Ranks& ranks) : key_(key) {
  if (!key) {
    key.expected("a number in m/s, a formula or { file = ... }");
  }
  std::unique_ptr<Volume> source =
      key.is_table() ? open_model(key, grid.spans(2)) : open_velocity_formula(key, grid);
  const Triple<Index> whole = source->shape();
  Grid model = grid;
  if (key.is_table()) {
    model = model_grid(key, whole, grid);
    check_orientation(key, model, grid);
    check_covers(key, model, grid);
    source = used_part(std::move(source), model, grid);
  }
  const bool cut = source->shape() != whole;
  source = positive(std::move(source), key, cut);
  model.shape = source->shape();
  sketch_ = VelocitySketch(model);
  const Survey own = key.blame([&] {
    return survey(*source, ranks.share(), std::bind_front(&VelocitySketch::take, &sketch_));
  });
  slowest_ = ranks.least(own.min);
  fastest_ = ranks.most(own.max);
  sketch_.join(ranks);
  warn_of_units(key, fastest_);
  on_nodes_ = onto_nodes(key, std::move(source), model, grid);
}

std::unique_ptr<Volume> Velocity::squared(const Domain& domain, double scale) {
  // The layers continue the grid's edge, even where the model goes on.
  Triple<double> before{};
  for (int axis = 0; axis < 3; ++axis) {
    before[axis] = -static_cast<double>(domain.margin()[axis]);
  }
  return mapped(resampled(std::move(on_nodes_), domain.shape(), before, {1, 1, 1}),
                [scale](double velocity) { return (velocity * scale) * (velocity * scale); }, {});
}

std::optional<Triple<Index>> shape_covering_velocity(const DeckValue& deck) {
  const DeckValue key = deck["wave"]["velocity"];
  if (!key.is_table()) {
    return std::nullopt;
  }
  Grid grid{.spacing = read_spacing(deck["grid"]["spacing"]),
            .origin = grid_origin(deck),
            .centring = Centring::node};
  const Grid model = model_grid(key, open_model(key, true)->shape(), grid);
  for (int axis = 0; axis < 3; ++axis) {
    const double last = model.spans(axis) ? grid.index_at(axis, model.far_face(axis)) : 0;
    grid.shape[axis] = static_cast<Index>(std::clamp<double>(last + 1e-6, 0, max_axis_cells)) + 1;
  }
  return grid.shape;
}

Triple<double> grid_origin(const DeckValue& deck) {
  const bool follows_file = !deck["grid"]["origin"] && !deck["grid"]["shape"];
  const DeckValue key = (follows_file ? deck["wave"]["velocity"] : deck["grid"])["origin"];
  return key ? key.triple(std::mem_fn(&DeckValue::number)) : Triple<double>{};
}

}  // namespace spillway::wave
