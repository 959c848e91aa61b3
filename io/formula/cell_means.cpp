#include "io/formula/cell_means.hpp"

#include <map>
#include <mutex>

#include <fmt/format.h>

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "io/formula/gauss.hpp"

namespace spillway::formula {
namespace {

constexpr double mean_tolerance = 1e-4;

/// Fills cells from the top of one fixed tree of boxes, so that it does not matter which are asked
/// for together. A box over which the formula is smooth takes one Gauss rule for all its cells.
class MeanVolume final : public Volume {
 public:
  explicit MeanVolume(CellMeans means) : means_(std::move(means)) {}

  Triple<Index> shape() const override { return means_.shape(); }

  void read(const Block& block, std::span<double> values) override {
    constexpr Index work_in_a_cell = 8;
    const BlockValues out{block, shape()[0], values};
    const std::vector<CellBox> boxes = out.boxes();
    std::vector<std::optional<Mean>> failures(boxes.size());
    parallel_for(std::ssize(boxes), work_in_a_cell * std::ssize(values),
                 [&](Index box) { failures[box] = fill(means_.all(), boxes[box], out); });
    for (const std::optional<Mean>& failure : failures) {
      if (failure) {
        means_.refuse(*failure);
      }
    }
  }

 private:
  /// The fewest points along each axis that are enough for every cell of a box, if any are.
  std::optional<Triple<int>> rule_for(const CellBox& box, const Bounds& bounds) const {
    constexpr Index small_box = 4096;  // A larger one may have parts that need fewer.
    const int most = cells_in(box) > small_box ? 2 : most_gauss_points;
    const double allowed =
        means_.rule_tolerance() / 3 * (bounds.values.least() + means_.overall().magnitude);
    const Grid& grid = means_.grid();
    Triple<int> points{1, 1, 1};
    for (int axis = 0; axis < 3; ++axis) {
      const bool whole_cells = grid.centring == Centring::cell ||
                               (box[axis].begin > 0 && box[axis].end < grid.shape[axis]);
      if (!whole_cells && grid.spans(axis) &&
          bounds.slope[axis] * grid.spacing[axis] / 4 > allowed) {
        return std::nullopt;
      }
      const double length = grid.far_face(axis) > grid.origin[axis] ? grid.spacing[axis] : 0;
      while (gauss_error(bounds, axis, length, points[axis]) > allowed) {
        if (++points[axis] > most) {
          return std::nullopt;
        }
      }
    }
    return bounds.defined == Defined::partly ? std::nullopt : std::optional(points);
  }

  /// Sets the `wanted` cells within `box`. Returns a mean that is not resolved, if it meets one.
  std::optional<Mean> fill(const CellBox& box, const CellBox& wanted,
                           const BlockValues& out) const {
    const CellBox part{box[0].clipped(wanted[0]), box[1].clipped(wanted[1]),
                       box[2].clipped(wanted[2])};
    if (cells_in(part) == 0) {
      return std::nullopt;
    }
    const Bounds bounds = means_.bounds_in(box);
    if (const std::optional<Triple<int>> points = rule_for(box, bounds)) {
      means_.fill(part, *points, out);
      return std::nullopt;
    }
    if (cells_in(box) == 1) {
      const Mean mean = means_.mean_in({box[0].begin, box[1].begin, box[2].begin});
      out.at(box[0].begin, box[1].begin, box[2].begin) = mean.value;
      return mean.resolved ? std::nullopt : std::optional(mean);
    }
    const auto [low, high] = halves_of(box, means_.axis_to_halve(box, bounds));
    const std::optional<Mean> failure = fill(low, wanted, out);
    return failure ? failure : fill(high, wanted, out);
  }

  CellMeans means_;
};

Mean overall_mean(const GridFormula& formula, MeanQuality quality) {
  const bool approximate = quality == MeanQuality::approximate;
  const Index most_pieces =
      approximate ? std::min<Index>(1024 + cell_count(formula.shape()) / 4, 1 << 14) : 1 << 18;
  Mean mean = mean_over(formula.formula(), formula.region_of(formula.all()),
                        {.relative = 0.03, .relative_grain = 0.01, .most_pieces = most_pieces});
  mean.resolved = mean.resolved || approximate;
  return mean;
}

}  // namespace

/// The first of the means that took long, since checks, the census and the load all ask for them.
class CellMeans::Memo {
 public:
  std::optional<Mean> find(const Triple<Index>& cell) const {
    const std::scoped_lock lock(mutex_);
    const auto found = means_.find(cell);
    return found == means_.end() ? std::nullopt : std::optional(found->second);
  }

  void offer(const Triple<Index>& cell, const Mean& mean) {
    constexpr Index many_pieces = 8;
    constexpr std::size_t most_kept = 1 << 16;
    const std::scoped_lock lock(mutex_);
    if (mean.pieces >= many_pieces && means_.size() < most_kept) {
      means_.emplace(cell, mean);
    }
  }

 private:
  mutable std::mutex mutex_;
  std::map<Triple<Index>, Mean> means_;
};

CellMeans::CellMeans(GridFormula formula, MeanQuality quality, const Mean& overall)
    : GridFormula(std::move(formula)),
      quality_(quality),
      overall_(overall),
      memo_(std::make_shared<Memo>()) {}

CellMeans::CellMeans(const GridFormula& formula, MeanQuality quality)
    : CellMeans(formula, quality, overall_mean(formula, quality)) {}

double CellMeans::rule_tolerance() const {
  return quality_ == MeanQuality::conserving ? mean_tolerance : 30 * mean_tolerance;
}

CellMeans CellMeans::where(const std::string& condition) const {
  const Expression part(fmt::format("({}) ? ({}) : 0", condition, formula().text()));
  return {{part, grid()}, quality_, overall_};
}

Mean CellMeans::mean_in(Triple<Index> cell) const {
  for (int axis = 0; axis < 3; ++axis) {
    cell[axis] = formula().uses(axis) ? cell[axis] : 0;
  }
  if (const std::optional<Mean> known = memo_->find(cell)) {
    return *known;
  }
  const Mean mean = integrate(cell);
  memo_->offer(cell, mean);
  return mean;
}

Mean CellMeans::integrate(const Triple<Index>& cell) const {
  if (const double centre = at_centre(cell); !std::isfinite(centre)) {
    return {centre};  // The reader refuses it, and names the cell.
  }
  const Region region = region_of(box_of(cell));
  const double whole = overall_.magnitude * static_cast<double>(cell_count(shape()));
  const double swing = formula().bounds(interior_of(region)).values.width();
  if (quality_ == MeanQuality::approximate) {
    const double most = std::isfinite(swing) ? swing : 0;
    const Mean mean = mean_over(formula(), region,
                                {.absolute = most / 4096, .grain = most / 8, .most_pieces = 48});
    return {mean.value, mean.magnitude};
  }
  // Random errors add in squares, so the whole sum's is the root of this grain over 32 samples.
  const double grain = std::min(Accuracy().relative_grain * whole, swing);
  return mean_over(formula(), region,
                   {.relative = mean_tolerance,
                    .absolute = mean_tolerance / 10 * overall_.magnitude,
                    .grain = grain});
}

void CellMeans::refuse(const Mean& unresolved) const {
  const Triple<double>& place = unresolved.hardest;
  Region cell;
  std::string where;
  double coarsest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double spacing = formula().uses(axis) ? grid().spacing[axis] : 0;
    cell[axis] = {std::max(place[axis] - spacing / 2, grid().origin[axis]),
                  std::min(place[axis] + spacing / 2, grid().far_face(axis))};
    coarsest = std::max(coarsest, spacing);
    if (spacing > 0) {
      where +=
          fmt::format("{}{} = {:.6g}", where.empty() ? "" : ", ", axis_names[axis], place[axis]);
    }
  }
  const std::optional<double> factor = resolving_factor(formula(), cell, unresolved);
  throw InputError(
      factor ? fmt::format("the formula changes too sharply near {} m to be integrated over a "
                           "cell; smooth it, or use a spacing of {:.3g} m or less, with as many "
                           "more cells as keep the grid's size",
                           where, 0.995 * coarsest / *factor)
             : fmt::format("the formula has no finite integral near {} m, at any spacing; bound it",
                           where));
}

std::unique_ptr<Volume> CellMeans::volume() const {
  return std::make_unique<MeanVolume>(*this);
}

}  // namespace spillway::formula
