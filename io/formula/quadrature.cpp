#include "io/formula/quadrature.hpp"

#include <limits>
#include <numeric>

#include "core/random.hpp"
#include "io/formula/gauss.hpp"

namespace spillway::formula {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();
constexpr int most_halvings = 200;
constexpr int gauss_points = 3;

/// A part of the region. Its value, magnitude and error are weighted by its fraction of the whole.
struct Piece {
  Region region;
  Triple<int> halvings{};
  double value = 0;
  double magnitude = 0;
  double error = 0;
  int axis = 0;          ///< Along which halving it gains most.
  bool sampled = false;  ///< Then its error is as likely up as down.
  bool unbounded = false;
  double sampling_error = HUGE_VAL;  ///< What its error would be if it were sampled.

  bool operator<(const Piece& other) const { return error < other.error; }

  bool divisible() const {
    return halvings[axis] < most_halvings &&
           region[axis].width() > 4 * epsilon * region[axis].most();
  }
};

/// Points and weights in the form that Expression::evaluate takes.
struct Samples {
  Triple<std::vector<double>> coordinates;
  std::vector<double> column_weights;
  std::vector<double> row_weights;
  std::vector<double> values;

  void clear() {
    for (auto* list :
         {coordinates.data(), &coordinates[1], &coordinates[2], &column_weights, &row_weights}) {
      list->clear();
    }
  }
  void add_column(const Region& region, double x, double weight) {
    coordinates[0].push_back(region[0].middle() + x * region[0].width());
    column_weights.push_back(weight);
  }
  void add_row(const Region& region, double y, double z, double weight) {
    coordinates[1].push_back(region[1].middle() + y * region[1].width());
    coordinates[2].push_back(region[2].middle() + z * region[2].width());
    row_weights.push_back(weight);
  }
};

void place_by_gauss(const Region& region, const Triple<int>& points, Samples& samples) {
  const GaussRule x = gauss_rule(points[0]);
  const GaussRule y = gauss_rule(points[1]);
  const GaussRule z = gauss_rule(points[2]);
  for (int i = 0; i < points[0]; ++i) {
    samples.add_column(region, x.points[i], x.weights[i]);
  }
  for (int j = 0; j < points[1]; ++j) {
    for (int k = 0; k < points[2]; ++k) {
      samples.add_row(region, y.points[j], z.points[k], y.weights[j] * z.weights[k]);
    }
  }
}

/// One point in each of some equal strata, seeded by the region.
void place_at_random(const Region& region, bool varies_along_x, Samples& samples) {
  std::uint64_t state = 0;
  for (const Interval& side : region) {
    state ^= std::bit_cast<std::uint64_t>(side.low) + 3 * std::bit_cast<std::uint64_t>(side.high);
    state += static_cast<std::uint64_t>(0x1p53 * next_random(state));
  }
  const int columns = varies_along_x ? 4 : 1;
  const int rows = 32 / columns;
  const auto within = [&](int stratum, int strata) {
    return (stratum % strata + next_random(state)) / strata - 0.5;
  };
  for (int column = 0; column < columns; ++column) {
    samples.add_column(region, within(column, columns), 1.0 / columns);
  }
  const auto shift = static_cast<int>(rows * next_random(state));
  for (int row = 0; row < rows; ++row) {
    const double y = within(row, rows);
    samples.add_row(region, y, within(5 * row + shift, rows), 1.0 / rows);
  }
}

/// Sets a piece's value and magnitude, and returns the largest magnitude among the samples.
double add_up(const Expression& formula, Samples& samples, double fraction, Piece& piece) {
  const std::size_t columns = samples.column_weights.size();
  samples.values.resize(columns * samples.row_weights.size());
  formula.evaluate({samples.coordinates[0], samples.coordinates[1], samples.coordinates[2]},
                   samples.values);
  double largest = 0;
  for (std::size_t i = 0; i < samples.values.size(); ++i) {
    const double value = std::isfinite(samples.values[i]) ? samples.values[i] : 0;
    const double weight =
        fraction * samples.row_weights[i / columns] * samples.column_weights[i % columns];
    piece.value += weight * value;
    piece.magnitude += weight * std::abs(value);
    largest = std::max(largest, std::abs(value));
  }
  return largest;
}

Piece assess(const Expression& formula, const Region& region, const Triple<int>& halvings,
             bool at_random = false) {
  Piece piece{region, halvings};
  const int depth = halvings[0] + halvings[1] + halvings[2];
  const double fraction = std::ldexp(1, -depth);
  const Bounds bounds = formula.bounds(region);
  const double swing = bounds.defined == Defined::partly
                           ? std::max(bounds.values.width(), bounds.values.most())
                           : bounds.values.width();
  if (swing == 0) {
    piece.value = fraction * bounds.values.low;
    piece.magnitude = std::abs(piece.value);
    return piece;
  }
  piece.unbounded = !std::isfinite(swing);
  // Beside a pole every bound is infinite, but only the axes that cross it matter.
  const bool only_breaks = piece.unbounded && bounds.breaks != Triple<bool>{};
  Triple<double> errors{};
  Triple<int> points{};
  int rough_axes = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double smooth =
        only_breaks ? 0 : gauss_error(bounds, axis, region[axis].width(), gauss_points);
    errors[axis] = bounds.breaks[axis] ? swing : smooth;
    points[axis] = bounds.breaks[axis] || bounds.curvature[axis] > 0 ? gauss_points : 1;
    rough_axes += errors[axis] >= swing ? 1 : 0;
    if (std::pair(errors[axis], -halvings[axis]) >
        std::pair(errors[piece.axis], -halvings[piece.axis])) {
      piece.axis = axis;
    }
  }
  piece.sampled = at_random || rough_axes > 1;
  // Rules would need far more pieces for a steep sheet that runs aslant.
  constexpr int deep = 6;
  if (depth >= deep && std::ranges::count(points, gauss_points) > 1) {
    piece.sampling_error = fraction * swing;
  }

  thread_local Samples samples;
  samples.clear();
  piece.sampled ? place_at_random(region, points[0] > 1, samples)
                : place_by_gauss(region, points, samples);
  const double largest = add_up(formula, samples, fraction, piece);
  piece.error = fraction * std::min(swing, errors[0] + errors[1] + errors[2]);
  if (piece.unbounded) {
    // Once a piece is small, its samples show how the pole grows.
    const bool small = depth >= (piece.sampled ? 12 : 30) && largest > 0;
    piece.error = small ? 16 * fraction * largest : HUGE_VAL;
  }
  return piece;
}

/// Pieces with the worst on top, and the sum of their errors.
class Doubts {
 public:
  const std::vector<Piece>& pieces() const { return pieces_; }
  double worst() const { return pieces_.empty() ? 0 : pieces_.front().error; }
  double total() const { return std::isinf(worst()) ? HUGE_VAL : total_; }

  void add(const Piece& piece) {
    pieces_.push_back(piece);
    std::push_heap(pieces_.begin(), pieces_.end());
    total_ += finite_error(piece);
    peak_ = std::max(peak_, total_);
  }

  Piece take() {
    std::pop_heap(pieces_.begin(), pieces_.end());
    const Piece piece = pieces_.back();
    pieces_.pop_back();
    total_ -= finite_error(piece);
    if (total_ < 1e-6 * peak_) {  // Rounding from the large errors would swamp the rest.
      peak_ = total_ =
          std::transform_reduce(pieces_.begin(), pieces_.end(), 0.0, std::plus(), finite_error);
    }
    return piece;
  }

 private:
  static double finite_error(const Piece& piece) {
    return std::isfinite(piece.error) ? piece.error : 0;
  }

  std::vector<Piece> pieces_;
  double total_ = 0;
  double peak_ = 0;
};

Triple<double> middle_of(const Region& region) {
  return {region[0].middle(), region[1].middle(), region[2].middle()};
}

class Integration {
 public:
  Integration(const Expression& formula, const Accuracy& accuracy)
      : formula_(formula), accuracy_(accuracy) {}

  Mean over(const Region& region) {
    add(assess(formula_, region, {}));
    while (Doubts* doubts = most_pressing()) {
      if (mean_.pieces >= accuracy_.most_pieces) {
        give_up_at(doubts->pieces().front());
        break;
      }
      refine(doubts->take());
    }
    for (const Doubts* doubts : {&systematic_, &random_}) {
      for (const Piece& piece : doubts->pieces()) {
        mean_.value += piece.value;
      }
    }
    return mean_;
  }

 private:
  double tolerance() const {
    return std::max(accuracy_.relative * mean_.magnitude, accuracy_.absolute);
  }

  Doubts* most_pressing() {
    if (random_.worst() > std::max(accuracy_.relative_grain * mean_.magnitude, accuracy_.grain)) {
      return &random_;
    }
    return systematic_.total() > tolerance() ? &systematic_ : nullptr;
  }

  void add(const Piece& piece) {
    mean_.magnitude += piece.magnitude;
    if (piece.error <= (piece.sampled ? accuracy_.grain : 0)) {
      mean_.value += piece.value;
    } else {
      (piece.sampled ? random_ : systematic_).add(piece);
    }
  }

  void refine(const Piece& piece) {
    if (!piece.divisible()) {
      // A jump is then placed as well as the numbers allow, but a pole may still hold any amount.
      mean_.value += piece.value;
      if (piece.unbounded && 16 * piece.magnitude > 5 * tolerance()) {
        give_up_at(piece);
      }
      return;
    }
    mean_.magnitude = std::max(mean_.magnitude - piece.magnitude, 0.0);
    ++mean_.pieces;
    if (!piece.sampled && piece.sampling_error <= accuracy_.grain) {
      add(assess(formula_, piece.region, piece.halvings, true));
      return;
    }
    if (mean_.resolved) {
      mean_.hardest = middle_of(piece.region);
    }
    Triple<int> halvings = piece.halvings;
    ++halvings[piece.axis];
    for (double Interval::*const end : {&Interval::high, &Interval::low}) {
      Region half = piece.region;
      half[piece.axis].*end = piece.region[piece.axis].middle();
      add(assess(formula_, half, halvings));
    }
  }

  void give_up_at(const Piece& piece) {
    mean_.resolved = false;
    mean_.diverges = mean_.diverges || piece.unbounded;
    mean_.hardest = middle_of(piece.region);
  }

  const Expression& formula_;
  Accuracy accuracy_;
  Mean mean_;
  Doubts systematic_;
  Doubts random_;
};

}  // namespace

Mean mean_over(const Expression& formula, const Region& region, const Accuracy& accuracy) {
  return Integration(formula, accuracy).over(interior_of(region));
}

std::optional<double> resolving_factor(const Expression& formula, Region region,
                                       const Mean& unresolved) {
  constexpr int most_tries = 40;
  const Triple<double>& place = unresolved.hardest;
  for (int halvings = 1; halvings <= most_tries && !unresolved.diverges; ++halvings) {
    for (int axis = 0; axis < 3; ++axis) {
      Interval& side = region[axis];
      side = {(side.low + place[axis]) / 2, (side.high + place[axis]) / 2};
    }
    if (mean_over(formula, region, {.relative_grain = 1e-2, .most_pieces = 1000}).resolved) {
      return std::ldexp(1, halvings);
    }
  }
  return std::nullopt;
}

Region interior_of(Region region) {
  for (Interval& side : region) {
    const double most = side.width() / 1024;
    side = {side.low + std::min(64 * epsilon * std::abs(side.low), most),
            side.high - std::min(64 * epsilon * std::abs(side.high), most)};
  }
  return region;
}

}  // namespace spillway::formula
