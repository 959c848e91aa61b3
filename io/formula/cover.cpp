#include "io/formula/cover.hpp"

#include <deque>
#include <optional>

#include "io/formula/quadrature.hpp"

namespace spillway::formula {
namespace {

using Sides = Quadruple<Interval>;

/// The part of a region between two fractions of one side.
Sides part_of(Sides sides, int axis, double from, double to) {
  const Interval side = sides[axis];
  sides[axis] = {std::lerp(side.low, side.high, from), std::lerp(side.low, side.high, to)};
  return sides;
}

/// So that a jump on a box's face lies in no box.
Sides inner(Sides sides) {
  for (Interval& side : sides) {
    side = interior_of({side})[0];
  }
  return sides;
}

double size_of(const Sides& sides) {
  double size = 1;
  for (const Interval& side : sides) {
    size *= side.width() > 0 ? side.width() : 1;
  }
  return size;
}

class Coverer {
 public:
  Coverer(const MovingFormula& formula, const Sides& region, const Quadruple<double>& cell)
      : formula_(formula), cell_(cell) {
    for (int axis = 0; axis < 4; ++axis) {
      if (formula.uses(axis) && region[axis].width() > 0) {
        axes_.push_back(axis);
      }
    }
  }

  /// Adds up to `room` boxes.
  void cover(const Sides& region, Range instructions, int room, Cover& whole) {
    const int most_boxes = whole.count + room;
    std::deque<Sides> waiting{region};
    for (int splits = 0; !waiting.empty(); waiting.pop_front()) {
      const bool is_empty =
          std::ranges::any_of(axes_, [&](int axis) { return waiting.front()[axis].width() == 0; });
      const std::optional<Part> part = is_empty ? std::nullopt : examined(waiting.front());
      if (!part) {
        continue;
      }
      const auto halves = split(*part);
      if (halves && whole.count + std::ssize(waiting) < most_boxes &&
          ++splits < 4 * Cover::most_boxes) {
        waiting.insert(waiting.end(), halves->begin(), halves->end());
        continue;
      }
      whole.boxes[whole.count] = part->box;
      whole.boxes[whole.count++].instructions = instructions;
      whole.points += part->points;
      whole.quickest = std::min(whole.quickest, part->quickest);
      whole.resolved = whole.resolved && !part->is_capped;
    }
  }

 private:
  struct Part {
    CoverBox box;
    Quadruple<bool> breaks{};
    double points = 1;
    double cells = 1;
    double quickest = HUGE_VAL;
    bool is_capped = false;
  };

  Interval values_in(const Sides& sides) const { return formula_.values_in(inner(sides)); }

  double magnitude_at_middle(const Sides& sides) const {
    const double value =
        formula_.at({sides[0].middle(), sides[1].middle(), sides[2].middle(), sides[3].middle()});
    return std::isfinite(value) ? std::abs(value) : 0;
  }

  /// Goes down to where the formula is largest, to learn its size and a part of its integral.
  void find_peak(const Sides& whole) {
    Sides sides = whole;
    constexpr int most_halvings = 120;
    Interval values = values_in(sides);
    for (int halving = 0;
         halving < most_halvings && values.least() < values.most() / 2 && !axes_.empty();
         ++halving) {
      const int axis = axes_[halving % axes_.size()];
      const std::array halves{part_of(sides, axis, 0, 0.5), part_of(sides, axis, 0.5, 1)};
      const std::array bounds{values_in(halves[0]), values_in(halves[1])};
      const bool is_tie = bounds[0].most() == bounds[1].most();
      bool takes_second = is_tie ? magnitude_at_middle(halves[1]) > magnitude_at_middle(halves[0])
                                 : bounds[1].most() > bounds[0].most();
      // A peak at an edge is as well seen from just within.
      const Interval& other = bounds[takes_second ? 0 : 1];
      if (bounds[takes_second ? 1 : 0].least() == 0 &&
          other.least() > bounds[takes_second ? 1 : 0].most() / 8) {
        takes_second = !takes_second;
      }
      sides = halves[takes_second ? 1 : 0];
      values = bounds[takes_second ? 1 : 0];
    }
    peak_ = std::max(peak_, magnitude_at_middle(sides));
    // The axes along which it changes slowly have been halved too often.
    for (const int axis : axes_) {
      for (Sides wider = sides; sides[axis].width() < whole[axis].width() && values.least() > 0;) {
        const double width = sides[axis].width();
        wider[axis] = {std::max(sides[axis].low - width, whole[axis].low),
                       std::min(sides[axis].high + width, whole[axis].high)};
        const Interval more = values_in(wider);
        if (more.least() * wider[axis].width() <= 1.2 * values.least() * width) {
          break;
        }
        sides = wider;
        values = more;
      }
    }
    integral_ = std::max(integral_, std::min(values.least(), peak_) * size_of(sides));
  }

  /// The largest fraction of a side, from one end, for whose slab `holds` is true.
  template <class Holds>
  static double reach_of(const Sides& sides, int axis, bool from_top, const Holds& holds) {
    constexpr int halvings = 8;
    const auto holds_for = [&](double part) {
      return holds(from_top ? part_of(sides, axis, 1 - part, 1) : part_of(sides, axis, 0, part));
    };
    Interval found{1.0 / 32, 1};
    if (!holds_for(found.low)) {
      return 0;
    }
    for (int halving = 0; halving < halvings; ++halving) {
      (holds_for(found.middle()) ? found.low : found.high) = found.middle();
    }
    return found.low;
  }

  bool is_negligible(const Sides& sides) const {
    constexpr double tolerance = 5e-5;
    return values_in(sides).most() * size_of(sides) <= tolerance * integral_;
  }

  Sides trimmed(Sides sides) const {
    constexpr int most_rounds = 8;
    const auto negligible = [this](const Sides& slab) { return is_negligible(slab); };
    for (int round = 0; round < most_rounds; ++round) {
      const double before = size_of(sides);
      for (const int axis : axes_) {
        sides = part_of(sides, axis, reach_of(sides, axis, false, negligible), 1);
        sides = part_of(sides, axis, 0, 1 - reach_of(sides, axis, true, negligible));
      }
      if (size_of(sides) > 0.7 * before) {
        break;
      }
    }
    return sides;
  }

  /// Bounds are tighter over thin slabs, whichever way those are cut.
  MovingFormula::Behaviour behaviour_in(const Sides& sides) const {
    constexpr double slabs = 16;
    MovingFormula::Behaviour best = formula_.behaviour_in(inner(sides));
    for (const int cut : axes_) {
      MovingFormula::Behaviour worst{};
      for (int slab = 0; slab < slabs; ++slab) {
        const auto own =
            formula_.behaviour_in(inner(part_of(sides, cut, slab / slabs, (slab + 1) / slabs)));
        for (int axis = 0; axis < 4; ++axis) {
          worst.slope[axis] = std::max(worst.slope[axis], own.slope[axis]);
          worst.curvature[axis] = std::max(worst.curvature[axis], own.curvature[axis]);
        }
      }
      for (int axis = 0; axis < 4; ++axis) {
        best.slope[axis] = std::fmin(best.slope[axis], worst.slope[axis]);
        best.curvature[axis] = std::fmin(best.curvature[axis], worst.curvature[axis]);
      }
    }
    return best;
  }

  /// The lengths along each axis in which the formula may change by its whole size.
  Quadruple<double> bends_in(const Sides& sides) const {
    const MovingFormula::Behaviour behaviour = behaviour_in(sides);
    const double scale = std::fmin(values_in(sides).most(), peak_ > 0 ? peak_ : HUGE_VAL);
    Quadruple<double> bends{HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL};
    for (const int axis : axes_) {
      bends[axis] = std::fmin(std::sqrt(scale / behaviour.curvature[axis]), HUGE_VAL);
    }
    if (formula_.uses(time_axis)) {
      bends[time_axis] = std::fmin(std::fmin(std::sqrt(scale / behaviour.curvature[time_axis]),
                                             2 * scale / behaviour.slope[time_axis]),
                                   HUGE_VAL);
    }
    return bends;
  }

  /// Bounds along a path are far too wide, so it looks at a few moments too. It also finds the time
  /// in which an edge moves by a quarter of what it bounds.
  void follow_in_time(Part& part, Quadruple<double>& bends) const {
    const Sides& sides = part.box.sides;
    Quadruple<double> least{HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL};
    double widths = 0;
    for (const double when : {0.113, 0.5, 0.887}) {
      Sides moment = part_of(sides, time_axis, when, when + 1e-6);
      Coverer own(formula_, moment, cell_);
      std::erase(own.axes_, time_axis);  // With no width at all, its bounds would show no motion.
      own.find_peak(moment);
      moment = own.trimmed(moment);
      const Quadruple<double> found = own.bends_in(moment);
      for (const int axis : axes_) {
        // A moment at which it is faint says little of the others.
        least[axis] = own.peak_ > 0.1 * peak_ ? std::min(least[axis], found[axis]) : 0;
        widths = std::max(widths,
                          axis == time_axis ? 0 : sides[axis].width() / moment[axis].width() - 1);
      }
    }
    for (const int axis : axes_) {
      // A formula that changes in place may be at rest in those moments.
      bends[axis] = widths > 0.1 ? std::max(bends[axis], least[axis]) : bends[axis];
    }
    // Bounds fail at the tip of a cone, as of a root of squares, which is no quicker than an edge.
    const double crossing = sides[time_axis].width() / std::max(widths, 0.1);
    part.breaks[time_axis] = part.breaks[time_axis] || !(bends[time_axis] > 1e-4 * crossing);
    bends[time_axis] = bends[time_axis] > 1e-4 * crossing ? bends[time_axis] : crossing / 12;
    part.quickest = std::min(bends[time_axis], part.breaks[time_axis] ? crossing / 4 : HUGE_VAL);
  }

  double points_along(const CoverBox& box, int axis) const {
    const double width = box.sides[axis].width();
    const double cells = axis == time_axis ? 1 : std::floor(width / cell_[axis]) + 1;
    return cells * std::max(std::ceil(std::min(width, cell_[axis]) / box.pieces[axis]), 1.0) *
           CoverBox::points_of(box.rules[axis]);
  }

  void set_rule(Part& part, int axis, double bend) const {
    const double straight = axis == time_axis ? 0.12 : 0.07;  // Of the length in which it bends.
    constexpr double most_pieces = 256;
    // The errors of what stays in place cannot cancel from step to step.
    const double across_edges = formula_.uses(time_axis) ? 48 : 400;
    const double width = part.box.sides[axis].width();
    const double length = std::min(width, cell_[axis]);
    double piece = 3 * bend;
    CoverBox::Rule& rule = part.box.rules[axis];
    rule = length <= straight * bend
               ? CoverBox::middle
               : (length <= bend ? CoverBox::two_points : CoverBox::three_points);
    const bool is_bounded = piece * most_pieces > length;
    if (part.breaks[axis] || !is_bounded) {
      rule = CoverBox::scattered;
      piece = axis == time_axis ? part.quickest / 2 : std::min(width / across_edges, length);
      piece = std::max(is_bounded ? std::min(piece, bend / 2) : piece, length / most_pieces);
    }
    part.box.pieces[axis] = static_cast<float>(std::min(piece, 2 * cell_[axis]));
  }

  std::optional<Part> examined(Sides sides) {
    constexpr double most_points = 4e6;
    constexpr double most_in_a_cell = 100;
    for (int round = 0; round < 2; ++round) {
      find_peak(sides);
      if (is_negligible(sides)) {
        return std::nullopt;
      }
      sides = trimmed(sides);
    }
    Part part{{sides, {HUGE_VALF, HUGE_VALF, HUGE_VALF, HUGE_VALF}, {}},
              formula_.behaviour_in(inner(sides)).breaks};
    Quadruple<double> bends = bends_in(sides);
    if (std::ranges::count(axes_, time_axis) > 0) {
      follow_in_time(part, bends);
    }
    for (int axis = 0; axis < 4; ++axis) {
      part.cells *= points_along(part.box, axis);
    }
    for (const int axis : axes_) {
      set_rule(part, axis, bends[axis]);
    }
    for (int round = 0;; ++round) {
      part.points = 1;
      for (int axis = 0; axis < 4; ++axis) {
        part.points *= points_along(part.box, axis);
      }
      if (part.points <= std::max(most_points, most_in_a_cell * part.cells)) {
        return part;
      }
      const int axis = axes_[round % axes_.size()];
      part.box.pieces[axis] *= 2;
      part.box.rules[axis] = CoverBox::scattered;
      part.is_capped = true;
    }
  }

  /// The two sides of the first jump or corner that lies square across an axis, if there is one.
  std::optional<std::array<Sides, 2>> split_at_break(const Sides& sides, int axis) const {
    constexpr int halvings = 34;
    constexpr double clearance = 1e-6;
    const auto breaks = [&](double from, double to) {
      return formula_.behaviour_in(part_of(inner(sides), axis, from, std::min(to, 1.0)))
          .breaks[axis];
    };
    Interval place{0, 1};
    for (int halving = 0; halving < halvings; ++halving) {
      (breaks(place.low, place.middle()) ? place.high : place.low) = place.middle();
    }
    const double beyond = std::min(place.high + place.width(), 1.0);
    if (beyond < 1 && breaks(beyond, beyond + clearance)) {
      return std::nullopt;
    }
    return std::array{part_of(sides, axis, 0, std::max(place.low - place.width(), 0.0)),
                      part_of(sides, axis, beyond, 1)};
  }

  std::optional<std::array<Sides, 2>> split(const Part& part) {
    constexpr double few_points = 2e5;
    const Sides& sides = part.box.sides;
    const Quadruple<bool> breaks = formula_.behaviour_in(inner(sides)).breaks;
    for (const int axis : axes_) {
      if (const auto halves = breaks[axis] ? split_at_break(sides, axis) : std::nullopt) {
        return halves;
      }
    }
    if (part.points <= few_points + 8 * part.cells) {
      return std::nullopt;
    }
    for (const int axis : axes_) {
      const std::array halves{part_of(sides, axis, 0, 0.5), part_of(sides, axis, 0.5, 1)};
      const double points =
          examined(halves[0]).value_or(Part{}).points + examined(halves[1]).value_or(Part{}).points;
      if (points < 0.7 * part.points) {
        return halves;
      }
    }
    return std::nullopt;
  }

  const MovingFormula& formula_;
  Quadruple<double> cell_;
  std::vector<int> axes_;  ///< Those along which it varies.
  double peak_ = 0;        ///< A magnitude that the formula reaches.
  double integral_ = 0;    ///< That of its magnitude is at least this.
};

}  // namespace

Cover cover_of(std::span<const MovingFormula> terms, const Quadruple<Interval>& region,
               const Quadruple<double>& cell) {
  Cover whole;
  Range instructions{0, 0};
  for (auto left = static_cast<int>(terms.size()); const MovingFormula& term : terms) {
    instructions = {instructions.end, instructions.end + std::ssize(term.instructions())};
    Coverer(term, region, cell)
        .cover(region, instructions, (Cover::most_boxes - whole.count) / left--, whole);
  }
  return whole;
}

}  // namespace spillway::formula
