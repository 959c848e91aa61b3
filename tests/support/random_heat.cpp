#include "tests/support/random_heat.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solvers/cells.hpp"
#include "solvers/heat/weights.hpp"

namespace spillway::test {
namespace {

template <class T>
std::string raw_file(const TestFolder& folder, const std::string& name, const char* type,
                     const Triple<Index>& shape, const std::vector<T>& values) {
  folder.write(name, {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
  return fmt::format(R"({{ file = "{}", type = "{}", shape = [{}] }})", name, type,
                     fmt::join(shape, ", "));
}

std::string random_boundary(Dice& dice) {
  std::string text = "[boundary]\n";
  for (const char axis : axis_names) {
    const bool periodic = dice.one_in(4);
    for (const char* side : {"min", "max"}) {
      const char* face =
          dice.pick({R"(type = "insulated")", R"-(type = "fixed", value = "310 + 20 * sin(t)")-",
                     R"-(type = "flux", value = "3 * cos(t)")-",
                     R"(type = "convective", coefficient = "2 + t", ambient = 280)"});
      text +=
          fmt::format("{}_{} = {{ {} }}\n", axis, side, periodic ? R"(type = "periodic")" : face);
    }
  }
  return text;
}

std::string random_output(Dice& dice, const Triple<Index>& shape, const Triple<double>& spacing) {
  std::string text = "[receivers]\npositions = [";
  for (Index count = dice.between(0, 5); count > 0; --count) {
    const auto along = [&](int axis) {
      return dice.real(0, static_cast<double>(shape[axis]) * spacing[axis]);
    };
    text += fmt::format("[{}],", fmt::join(Triple<double>{along(0), along(1), along(2)}, ", "));
  }
  text += fmt::format("]\n[output]\nhistory_every = {}\n", dice.between(1, 13));
  return text + (dice.one_in(2) ? fmt::format("every = {}\n", dice.between(5, 15)) : "");
}

}  // namespace

RandomHeat::RandomHeat(Dice& dice, const Triple<Index>& shape, bool uniform)
    : initial_(cell_count(shape)) {
  const Triple<double> spacing{dice.real(0.5, 2), dice.real(0.5, 2), dice.real(0.5, 2)};
  const auto random_material = [&] {
    const double conductivity = dice.real(0.5, 3);
    return fmt::format("conductivity = {}\nheat_capacity = {}\n", conductivity, dice.real(1, 4));
  };
  std::generate(initial_.begin(), initial_.end(), [&] { return dice.real(250, 350); });
  source_.resize(!uniform && dice.one_in(2) ? initial_.size() : 0);
  std::generate(source_.begin(), source_.end(), [&] { return dice.real(-5, 5); });
  labels_.resize(!uniform && dice.one_in(2) ? initial_.size() : 0);
  const int last_label = dice.pick({1, 1, 3, 3, most_fused_labels - 1, most_fused_labels});
  std::generate(labels_.begin(), labels_.end(), [&] { return dice.between(0, last_label); });

  if (!labels_.empty()) {  // Between them these touch every face, so none has only void.
    labels_.front() = labels_.back() = 0;
  }

  std::string text;
  if (!labels_.empty()) {
    text += fmt::format("image = {}\n", raw_file(folder_, "labels.raw", "uint8", shape, labels_));
    for (int value = 0; value <= last_label; ++value) {
      text += fmt::format("[[material]]\nvalue = {}\n{}", value,
                          value == 3 ? "conductivity = 0\nheat_capacity = 2\n" : random_material());
    }
  }
  text += fmt::format("[grid]\nspacing = [{}]\nprecision = \"{}\"\n", fmt::join(spacing, ", "),
                      dice.pick({"float32", "float64"}));
  text += fmt::format(
      "[heat]\ninitial = {}\nsource = {}\nsource_history = \"1 + sin(3 * t)\"\n{}",
      raw_file(folder_, "initial.raw", "float64", shape, initial_),
      source_.empty() ? "1.5" : raw_file(folder_, "source.raw", "float64", shape, source_),
      labels_.empty() ? random_material() : "");
  text += fmt::format("[time]\ndt = 0.009\nend = {}\n", dice.real(0.001, 0.25));
  text += random_boundary(dice);
  text += random_output(dice, shape, spacing);
  folder_.write("deck.toml", text);
}

/// Shares the point update and its weights with the solver, and nothing else.
template <class Real>
class RandomHeat::NaiveLoop {
 public:
  NaiveLoop(const RandomHeat& inputs, const Problem& problem)
      : inputs_(inputs),
        equation_(*problem.equation),
        settings_(heat::read_settings(problem.deck.root(), [](const Grid&, Index) {})) {
    const heat::Material scales = heat::scales_of(settings_.materials);
    for (const heat::Material& own : settings_.materials) {
      inverse_capacity_.push_back(
          static_cast<Real>(own.conductivity > 0 ? scales.heat_capacity / own.heat_capacity : 0));
      for (const heat::Material& other : settings_.materials) {
        conductivity_.push_back(static_cast<Real>(
            face_conductivity(own.conductivity, other.conductivity) / scales.conductivity));
      }
    }
  }

  std::vector<double> run() {
    for (const double value : inputs_.initial_) {
      now_.push_back(static_cast<Real>(value - equation_.main_field().reference));
    }
    std::vector<Real> next(now_.size());
    for (Index step = 0; step < equation_.clock.steps; ++step) {
      const heat::Update<Real, Materials::many, true> update{
          heat::step_weights<Real>(settings_, order_, equation_.clock,
                                   equation_.main_field().reference, step),
          {{conductivity_.data(), static_cast<int>(inverse_capacity_.size())},
           inverse_capacity_.data()}};
      for (Index cell = 0; cell < std::ssize(now_); ++cell) {
        next[cell] = update(point_at(cell));
      }
      now_.swap(next);
    }
    std::vector<double> result;
    for (const Real value : now_) {
      result.push_back(
          static_cast<Real>(equation_.main_field().reference + static_cast<double>(value)));
    }
    return result;
  }

 private:
  Label label_at(Index cell) const { return inputs_.labels_.empty() ? 0 : inputs_.labels_[cell]; }

  Point<Real, 1, 1> point_at(Index cell) const {
    Point<Real, 1, 1> point{};
    point.value.centre = now_[cell];
    point.label.centre = label_at(cell);
    point.input[0] = inputs_.source_.empty() ? 1 : static_cast<Real>(inputs_.source_[cell]);
    const Triple<Index>& shape = settings_.grid.shape;
    for (int axis = 0; axis < 3; ++axis) {
      const int users = order_.user_axis[axis];
      const Index stride = Triple<Index>{1, shape[0], shape[0] * shape[1]}[users];
      const Index n = shape[users];
      const Index i = cell / stride % n;
      const Index across = settings_.periodic()[users] ? (n - 1) * stride : 0;
      const Index below = i > 0 ? cell - stride : cell + across;
      const Index above = i < n - 1 ? cell + stride : cell - across;
      point.value.below[axis][0] = now_[below];
      point.value.above[axis][0] = now_[above];
      point.label.below[axis][0] = label_at(below);
      point.label.above[axis][0] = label_at(above);
      point.faces |= ((i == 0 ? 1U : 0U) | (i == n - 1 ? 2U : 0U)) << (2 * axis);
    }
    return point;
  }

  const RandomHeat& inputs_;
  const Equation& equation_;
  heat::Settings settings_;
  /// The update adds its axes in the order of storage.
  Layout order_ = equation_.stored.layout.swapped() ? equation_.stored.layout : Layout{};
  std::vector<Real> conductivity_;
  std::vector<Real> inverse_capacity_;
  std::vector<Real> now_;
};

Datasets RandomHeat::naive_results() const {
  Ranks alone;
  const Problem problem(deck(), {}, alone);
  return {{"final.h5:/temperature", with_real(problem.grid().precision, [&]<class Real>(Real) {
             return NaiveLoop<Real>(*this, problem).run();
           })}};
}

Triple<Index> random_shape(Dice& dice, const Triple<Index>& largest) {
  Triple<Index> shape{};
  for (int axis = 0; axis < 3; ++axis) {
    shape[axis] = dice.one_in(7) ? 1 : dice.between(2, dice.one_in(5) ? 5 : largest[axis]);
  }
  return shape;
}

Overrides random_tiling(Dice& dice) {
  return {fmt::format("run.slab={}", dice.between(1, dice.one_in(4) ? 80 : 7)),
          fmt::format("run.steps_per_pass={}", dice.between(1, dice.one_in(3) ? 40 : 7)),
          fmt::format("run.fusion={}", !dice.one_in(4))};
}

}  // namespace spillway::test
