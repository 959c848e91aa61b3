#include "tests/support/random_stages.hpp"

#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tests/support/random_scheme.hpp"

namespace spillway::test {
namespace {

constexpr double stage_dt = 0.25;

}  // namespace

RandomStages::RandomStages(Dice& dice, Triple<Index> shape)
    : seed_(static_cast<unsigned>(dice.between(0, 1 << 30))),
      grid_{shape,
            {dice.real(0.5, 2), dice.real(0.5, 2), dice.real(0.5, 2)},
            {-3, 0, 7},
            dice.pick({Precision::float32, Precision::float64})},
      steps_(dice.between(1, 24)),
      first_counted_step_(dice.between(0, steps_)) {
  std::string text = fmt::format(
      "stages.seed = {}\ntime = {{ dt = {}, steps = {} }}\n"
      "grid = {{ shape = [{}], spacing = [{}], origin = [{}], precision = \"{}\" }}\n",
      seed_, stage_dt, steps_, fmt::join(shape, ", "), fmt::join(grid_.spacing, ", "),
      fmt::join(grid_.origin, ", "), name_of(grid_.precision));
  std::vector<std::string> crops;
  Triple<double> position{};
  for (int axis = 0; axis < 3; ++axis) {
    const Index first = dice.one_in(2) ? 0 : dice.between(0, shape[axis] - 1);
    crop_[axis] = {first, dice.one_in(2) ? shape[axis] : dice.between(first + 1, shape[axis])};
    crops.push_back(fmt::format("{} = [{}, {}]", axis_names[axis], first, crop_[axis].end));
    position[axis] = grid_.origin[axis] +
                     dice.real(0, static_cast<double>(shape[axis] - 1)) * grid_.spacing[axis];
  }
  text += fmt::format("receivers.positions = [[{}], [{}]]\n", fmt::join(position, ", "),
                      fmt::join(grid_.origin, ", "));
  text += fmt::format("output.history_every = {}\n", dice.between(1, 5));
  text += dice.one_in(2) ? fmt::format("output.interval = {}\n", dice.real(0.3, 2)) : "";
  text += fmt::format(
      "[[statistic]]\nfield = \"potential\"\ntype = \"maximum\"\nstart = {}\ncrop = {{ {} }}\n",
      stage_dt * static_cast<double>(first_counted_step_), fmt::join(crops, ", "));
  text += "[[statistic]]\nfield = \"f1\"\ntype = \"rms\"\n";
  if (steps_ > 4) {
    text +=
        "[[statistic]]\nfield = \"f2\"\ntype = \"spectrum\"\nfrequency = 0.7\nslice.z = "
        "\"middle\"\n";
  }
  folder_.write("deck.toml", text);
}

/// It works on the storage axes, in whole arrays. Along an axis it counts in half cells from the
/// low face, so that nodes are even and the cells' centres odd.
template <class Real>
class RandomStages::NaiveLoop {
 public:
  explicit NaiveLoop(const RandomStages& deck)
      : deck_(deck),
        scheme_(deck.seed_, deck.grid_, deck.steps_),
        extent_(layout().from_user(scheme_.stored.shape)) {
    for (FieldId field = 0; field < std::ssize(scheme_.fields); ++field) {
      std::vector<Real>& own = values_.emplace_back(cell_count(extent_));
      for (Index cell = 0; cell < std::ssize(own); ++cell) {
        const Index row = cell / extent_[0];
        const Index users_row =
            layout().swapped() ? row % extent_[1] * extent_[2] + row / extent_[1] : row;
        own[cell] = static_cast<Real>(
            scheme_.initial_value(field, users_row * extent_[0] + cell % extent_[0]));
      }
    }
  }

  Datasets run() {
    Index step = 0;
    count(step);
    for (const RandomScheme::Stretch& phase : scheme_.phases) {
      for (Index done = 0; done < phase.steps; ++done) {
        for (const RandomScheme::Update& update : phase.updates) {
          with_mix<Real>(update, [&](auto mix) { apply(mix, update, step); });
        }
        for (const auto& [one, other] : phase.swaps) {
          values_[one].swap(values_[other]);
        }
        count(++step);
      }
    }
    Datasets found{{"statistics.h5:/potential_maximum", maxima_}};
    for (const double sum : squares_) {
      found["statistics.h5:/f1_rms"].push_back(
          static_cast<Real>(std::sqrt(sum / static_cast<double>(step + 1))));
    }
    for (FieldId field = 0; scheme_.fields[field].lifetime == Lifetime::state; ++field) {
      found["final.h5:/" + scheme_.fields[field].name] = on_grid(field, whole());
    }
    return found;
  }

 private:
  using Place = Triple<Index>;

  struct Cell {
    const NaiveLoop& loop;
    const RandomScheme::Update& update;
    std::span<const Reach> reads;
    Place place;
    double start;
    unsigned faces;

    Real operator()(int input, int dx, int dy, int dz) const {
      const FieldId field = update.inputs[input];
      return reads[input].is_own_cell()
                 ? loop.values_[field][loop.number_of(place)]
                 : loop.mirrored(field, {place[0] + dx, place[1] + dy, place[2] + dz});
    }

    Label label(int input, int dx, int dy, int dz) const {
      return static_cast<Label>((*this)(input, dx, dy, dz));
    }
    int index(int axis) const { return static_cast<int>(place[axis]); }
    double time() const { return start; }

    double position(int axis) const {
      const StoredGrid& stored = loop.scheme_.stored;
      return stored.grid.centre(axis, -stored.margin[axis]) +
             stored.grid.spacing[axis] * index(stored.layout.storage_axis(axis));
    }
  };

  const Layout& layout() const { return scheme_.stored.layout; }
  bool wraps(int axis) const {
    return extent_[axis] == 1 || scheme_.stored.periodic[layout().user_axis[axis]];
  }
  Index number_of(const Place& place) const {
    return (place[2] * extent_[1] + place[1]) * extent_[0] + place[0];
  }
  Index high_face(int axis) const {
    return 2 * (extent_[axis] - (scheme_.stored.has_end_nodes ? 1 : 0));
  }

  Triple<Range> whole() const {
    const Triple<Index>& shape = deck_.grid_.shape;
    return {Range{0, shape[0]}, {0, shape[1]}, {0, shape[2]}};
  }

  /// 0 on nodes, and 1 between them.
  Index half_of(FieldId field, int axis) const {
    return (scheme_.stored.grid.centring == Centring::cell) != scheme_.fields[field].staggered[axis]
               ? 1
               : 0;
  }

  Real mirrored(FieldId field, Place place) const {
    bool negated = false;
    for (int axis = 0; axis < 3; ++axis) {
      Index halves = 2 * place[axis] + half_of(field, axis);
      while (!wraps(axis) && (halves < 0 || halves > high_face(axis))) {
        const int side = halves < 0 ? 0 : 1;
        negated = negated != ((scheme_.fields[field].odd_faces >> (2 * axis + side) & 1U) != 0);
        halves = 2 * side * high_face(axis) - halves;
      }
      place[axis] = wraps(axis) ? wrap(place[axis], extent_[axis]) : halves / 2;
    }
    const Real value = values_[field][number_of(place)];
    return negated ? -value : value;
  }

  template <class Mix>
  void apply(const Mix& mix, const RandomScheme::Update& update, Index step) {
    constexpr auto reads = Mix::reads();
    std::vector<std::vector<Real>> next = values_;
    for (Index cell = 0; cell < cell_count(extent_); ++cell) {
      const Place place{cell % extent_[0], cell / extent_[0] % extent_[1],
                        cell / extent_[0] / extent_[1]};
      unsigned faces = 0;
      for (int axis = 0; axis < 3; ++axis) {
        const bool has_faces = !scheme_.stored.periodic[layout().user_axis[axis]];
        faces |= (has_faces && place[axis] == 0 ? 1U : 0U) << (2 * axis);
        faces |= (has_faces && place[axis] == extent_[axis] - 1 ? 2U : 0U) << (2 * axis);
      }
      const auto results =
          mix(Cell{*this, update, reads.items, place, stage_dt * static_cast<double>(step),
                   faces & scheme_.watched_faces});
      for (int i = 0; i < Mix::outputs; ++i) {
        const bool beyond = std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
          return !wraps(axis) &&
                 2 * place[axis] + half_of(update.outputs[i], axis) > high_face(axis);
        });
        next[update.outputs[i]][cell] = beyond ? 0 : results[i];
      }
    }
    values_ = std::move(next);
  }

  /// The mean of the values on either side, along this axis and those before it.
  Real mean_around(FieldId field, Place place, int axis) const {
    if (axis < 0) {
      return mirrored(field, place);
    }
    const Real own = mean_around(field, place, axis - 1);
    if (!scheme_.fields[field].staggered[axis] || extent_[axis] == 1) {
      return own;
    }
    place[axis] += half_of(field, axis) == 0 ? 1 : -1;
    return (own + mean_around(field, place, axis - 1)) / 2;
  }

  std::vector<double> on_grid(FieldId field, const Triple<Range>& box) const {
    const Triple<Index>& margin = scheme_.stored.margin;
    std::vector<double> values;
    for (Index z = box[2].begin; z < box[2].end; ++z) {
      for (Index y = box[1].begin; y < box[1].end; ++y) {
        for (Index x = box[0].begin; x < box[0].end; ++x) {
          values.push_back(mean_around(
              field, layout().from_user(Place{x + margin[0], y + margin[1], z + margin[2]}), 2));
        }
      }
    }
    return values;
  }

  void count(Index step) {
    if (step >= deck_.first_counted_step_) {
      const std::vector<double> now = on_grid(0, deck_.crop_);
      maxima_.resize(now.size(), -HUGE_VAL);
      std::ranges::transform(maxima_, now, maxima_.begin(), std::ranges::max);
    }
    const std::vector<double> now = on_grid(1, whole());
    squares_.resize(now.size());
    std::ranges::transform(squares_, now, squares_.begin(), [](double sum, double value) {
      return without_tiny(std::fma(value, value, sum));
    });
  }

  const RandomStages& deck_;
  RandomScheme scheme_;
  Triple<Index> extent_;
  std::vector<std::vector<Real>> values_;
  std::vector<double> maxima_;
  std::vector<double> squares_;
};

Datasets RandomStages::naive_results() const {
  return with_real(grid_.precision,
                   [this]<class Real>(Real) { return NaiveLoop<Real>(*this).run(); });
}

}  // namespace spillway::test
