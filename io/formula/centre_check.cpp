#include "io/formula/centre_check.hpp"

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "io/formula/gauss.hpp"

namespace spillway::formula {
namespace {

/// One cell that stands for a box.
struct Specimen {
  Triple<Index> cell;
  double cells;
  double centre;
  Mean mean;
};

std::optional<Mean> first_unresolved(std::span<const Specimen> specimens) {
  const auto found =
      std::ranges::find_if(specimens, [](const Specimen& one) { return !one.mean.resolved; });
  return found == specimens.end() ? std::nullopt : std::optional(found->mean);
}

/// Counts the slowest as not resolved if the grid would take minutes, to judge by the first few of
/// `count` specimens.
void mark_if_too_slow(std::span<Specimen> first, Index count) {
  constexpr double most_pieces = 2e7;
  constexpr double usual_pieces = 1000;
  constexpr Index fewest_to_judge_by = 16;
  double pieces = 0;
  for (const Specimen& one : first) {
    pieces += one.cells * std::max(static_cast<double>(one.mean.pieces) - usual_pieces, 0.0);
  }
  const Index judged = std::max(std::ssize(first), std::min(count, fewest_to_judge_by));
  if (pieces * static_cast<double>(count) > most_pieces * static_cast<double>(judged)) {
    std::ranges::max_element(first, {}, [](const Specimen& one) {
      return one.mean.pieces;
    })->mean.resolved = false;
  }
}

/// The boxes in which centres and means may differ, cut finest where they may differ most.
class Suspects {
 public:
  explicit Suspects(const CellMeans& means) : means_(means) { add(means.all()); }

  void refine(std::size_t most_boxes) {
    for (std::size_t cuts = 0;
         !boxes_.empty() && boxes_.size() + cells_.size() < most_boxes && cuts < 4 * most_boxes;
         ++cuts) {
      std::pop_heap(boxes_.begin(), boxes_.end());
      const Suspect worst = boxes_.back();
      boxes_.pop_back();
      for (const CellBox& half : halves_of(worst.box, worst.axis)) {
        add(half);
      }
    }
  }

  /// The most that the errors of all centres can add up to.
  double bound() const {
    double sum = 0;
    for (const auto* list : {&boxes_, &cells_}) {
      for (const Suspect& suspect : *list) {
        sum += suspect.error;
      }
    }
    return sum;
  }

  /// The most that they can add up to in one box of several cells.
  double worst() const { return boxes_.empty() ? 0 : boxes_.front().error; }

  /// One from each box, at random. It stops early at one that is not resolved.
  std::vector<Specimen> specimens() const {
    constexpr Index work_in_a_cell = 1024;
    std::vector<Specimen> all;
    std::uint64_t state = 0;
    for (const auto* list : {&cells_, &boxes_}) {
      for (const Suspect& suspect : *list) {
        Specimen& one = all.emplace_back();
        for (int axis = 0; axis < 3; ++axis) {
          const Range side = suspect.box[axis];
          one.cell[axis] = side.begin + static_cast<Index>(next_random(state) *
                                                           static_cast<double>(side.size()));
        }
        one.cells = static_cast<double>(cells_in(suspect.box));
      }
    }
    for (Index done = 0; done < std::ssize(all);) {
      const std::span batch =
          std::span(all).subspan(done, std::min(done + 4, std::ssize(all) - done));
      parallel_for(std::ssize(batch), work_in_a_cell * std::ssize(batch), [&](Index i) {
        batch[i].centre = means_.at_centre(batch[i].cell);
        batch[i].mean = means_.mean_in(batch[i].cell);
      });
      done += std::ssize(batch);
      mark_if_too_slow(std::span(all).first(done), std::ssize(all));
      if (first_unresolved(std::span(all).first(done))) {
        all.resize(done);
      }
    }
    return all;
  }

 private:
  struct Suspect {
    CellBox box;
    double error;  ///< The most for a cell, times their number.
    int axis;

    bool operator<(const Suspect& other) const { return error < other.error; }
  };

  void add(const CellBox& box) {
    const Bounds bounds = means_.bounds_in(box);
    double error = 0;
    for (int axis = 0; axis < 3; ++axis) {
      error += gauss_error(bounds, axis, means_.grid().spacing[axis], 1);
    }
    error = bounds.defined == Defined::partly ? 2 * bounds.values.most()
                                              : std::min(error, bounds.values.width());
    if (error > 0 && cells_in(box) == 1) {
      cells_.push_back({box, error, 0});
    } else if (error > 0) {
      boxes_.push_back(
          {box, error * static_cast<double>(cells_in(box)), means_.axis_to_halve(box, bounds)});
      std::push_heap(boxes_.begin(), boxes_.end());
    }
  }

  const CellMeans& means_;
  std::vector<Suspect> boxes_;  ///< A heap, of those with several cells.
  std::vector<Suspect> cells_;
};

/// The values at the centres around a cell, which repeat beyond the grid's faces.
class Neighbourhood {
 public:
  Neighbourhood(const CellMeans& means, const Triple<Index>& cell) : means_(means), cell_(cell) {
    const Grid& grid = means.grid();
    // Half of the 26 directions, without those that leave a 2D or 1D grid.
    for (int number = 0; number < 13; ++number) {
      const Triple<Index> step{number % 3 - 1, number / 3 % 3 - 1, number / 9 - 1};
      if (std::ranges::all_of(std::array{0, 1, 2},
                              [&](int axis) { return step[axis] == 0 || grid.spans(axis); })) {
        directions_.push_back(step);
      }
    }
  }

  /// Whether `value` lies well outside the range of the cell's and its neighbours' centres.
  bool excludes(double value) const {
    Interval range{at({}, 0), at({}, 0)};
    for (const Triple<Index>& direction : directions_) {
      for (const double other : {at(direction, -1), at(direction, 1)}) {
        range = hull(range, {other, other});
      }
    }
    return differ(value, std::clamp(value, range.low, range.high));
  }

  /// Whether, in most directions, the centres two away on both sides are above its own, or below.
  bool is_narrow() const {
    const double own = at({}, 0);
    const auto crossings = std::ranges::count_if(directions_, [&](const Triple<Index>& direction) {
      const double behind = at(direction, -2);
      const double ahead = at(direction, 2);
      return differ(behind, own) && differ(ahead, own) && (behind < own) == (ahead < own);
    });
    return 5 * crossings > 3 * std::ssize(directions_);
  }

  static bool differ(double a, double b) {
    return std::abs(a - b) > 0.01 * std::max(std::abs(a), std::abs(b));
  }

 private:
  double at(const Triple<Index>& direction, Index steps) const {
    Triple<Index> cell{};
    for (int axis = 0; axis < 3; ++axis) {
      cell[axis] =
          std::clamp<Index>(cell_[axis] + steps * direction[axis], 0, means_.shape()[axis] - 1);
    }
    return means_.at_centre(cell);
  }

  const CellMeans& means_;
  Triple<Index> cell_;
  std::vector<Triple<Index>> directions_;
};

bool beside_narrow_feature(const CellMeans& means, const Triple<Index>& cell) {
  for (int number = 0; number < 9; ++number) {
    Triple<Index> next = cell;
    next[number / 3] += number % 3 - 1;
    if (Neighbourhood(means, next).is_narrow()) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool centres_suffice(const CellMeans& means, CentreTolerance tolerance) {
  // A looser tolerance shows in fewer specimens.
  const std::size_t most_boxes = tolerance.sum < 0.01 ? 65'536 : 1024;
  const Mean& overall = means.overall();
  if (overall.magnitude == 0 && !overall.resolved) {
    means.refuse(overall);
  }
  if (overall.magnitude == 0) {
    return true;  // It may still pick out centres, as x == 0.5 does.
  }
  const double whole = 0.97 * overall.magnitude * static_cast<double>(cell_count(means.shape()));
  Suspects suspects(means);
  for (std::size_t boxes = 16;; boxes *= 8) {
    suspects.refine(boxes);
    if (suspects.bound() <= tolerance.sum * whole) {
      return true;
    }
    // An error larger than this would show in some specimen, however it was spread.
    const double unseen = 5 * suspects.worst();
    if (boxes < most_boxes && unseen > std::max(tolerance.sum * whole, suspects.bound() / 64)) {
      continue;
    }
    const std::vector<Specimen> specimens = suspects.specimens();
    if (const std::optional<Mean> hardest = first_unresolved(specimens)) {
      means.refuse(*hardest);
    }
    double sum = 0;
    double of_magnitudes = 0;
    double cells = 0;
    double variance = 0;
    for (const Specimen& one : specimens) {
      variance += one.cells * (one.cells - 1) * std::pow(one.mean.value - one.centre, 2);
      sum += one.cells * (one.mean.value - one.centre);
      of_magnitudes += one.cells * (std::abs(one.mean.value) - std::abs(one.centre));
      cells += one.cells * std::abs(one.mean.value - one.centre);
    }
    const double doubt = unseen + 3 * std::sqrt(variance);
    const double excess = std::max({std::abs(sum) - tolerance.sum * whole,
                                    std::abs(of_magnitudes) - tolerance.magnitudes * whole,
                                    cells - tolerance.cells * whole});
    if (!(std::abs(excess) < doubt) || boxes >= most_boxes) {
      return !(excess + doubt > 0);
    }
  }
}

ThinFeatures find_thin_features(const CellMeans& means) {
  Suspects suspects(means);
  suspects.refine(512);
  ThinFeatures found;
  double mixed = 0;
  for (const Specimen& one : suspects.specimens()) {
    if (!Neighbourhood::differ(one.mean.value, one.centre)) {
      continue;
    }
    mixed += one.cells;
    if (Neighbourhood(means, one.cell).excludes(one.mean.value)) {
      found.missed += one.cells;
      for (int axis = 0; axis < 3; ++axis) {
        found.place[axis] = means.grid().centre(axis, one.cell[axis]);
      }
    } else if (beside_narrow_feature(means, one.cell)) {
      found.narrow += one.cells;
    }
  }
  found.missed /= std::max(mixed, 1.0);
  found.narrow /= std::max(mixed, 1.0);
  return found;
}

}  // namespace spillway::formula
