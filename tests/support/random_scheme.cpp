#include "tests/support/random_scheme.hpp"

#include "core/random.hpp"
#include "solvers/scheme/stages.hpp"
#include "solvers/sections/grid_section.hpp"
#include "tests/support/dice.hpp"

namespace spillway::test {
namespace {

StoredGrid random_storage(unsigned seed, Grid grid) {
  Dice dice(seed + 1000);
  grid.centring = dice.pick({Centring::cell, Centring::node});
  Triple<bool> periodic{};
  StoredGrid::Layers layers{};
  for (int axis = 0; axis < 3; ++axis) {
    periodic[axis] = dice.one_in(4);
    for (int side = 0; side < 2 && !periodic[axis] && grid.spans(axis); ++side) {
      layers[2 * axis + side] = dice.pick({0, 0, 0, 1, 3});
    }
  }
  return dice.one_in(4) ? StoredGrid(grid, periodic, layers)
                        : StoredGrid::staggered(grid, periodic, layers);
}

FieldSpec random_field(Dice& dice, std::string name, Lifetime lifetime, bool may_stagger) {
  FieldSpec field{.name = std::move(name),
                  .lifetime = lifetime,
                  .about_zero = dice.one_in(2),
                  .odd_faces = static_cast<unsigned>(dice.between(0, 63))};
  for (bool& along : field.staggered) {
    along = may_stagger && dice.one_in(3);
  }
  return field;
}

RandomScheme::Stretch random_stretch(Dice& dice, const std::vector<FieldSpec>& fields,
                                     Index steps) {
  const auto all_that = [&](auto is_wanted) {
    std::vector<FieldId> found;
    for (FieldId field = 0; field < std::ssize(fields); ++field) {
      if (fields[field].element == Element::real && is_wanted(fields[field].lifetime)) {
        found.push_back(field);
      }
    }
    return found;
  };
  const auto one_of = [&](const std::vector<FieldId>& some) {
    return some[dice.between(0, std::ssize(some) - 1)];
  };
  std::vector<FieldId> readable = all_that([](Lifetime one) { return one != Lifetime::temporary; });
  RandomScheme::Stretch stretch{steps};
  for (Index count = dice.between(1, 4); count > 0; --count) {
    RandomScheme::Update& update = stretch.updates.emplace_back(RandomScheme::Update{
        dice.pick({0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 6}), dice.real(-0.9, 0.9)});
    with_mix<float>(update, [&]<class Kind>(Kind) {
      for (const Reach& reach : Kind::reads().items) {
        update.inputs.push_back(reach.labels ? static_cast<FieldId>(fields.size()) - 1
                                             : one_of(readable));
      }
      std::vector<FieldId> writable =
          all_that([](Lifetime one) { return one != Lifetime::constant; });
      for (int i = 0; i < Kind::outputs; ++i) {
        const bool in_place =
            i == 0 && dice.one_in(2) && std::ranges::count(writable, update.inputs[0]) > 0;
        update.outputs.push_back(in_place ? update.inputs[0] : one_of(writable));
        std::erase(writable, update.outputs.back());
      }
    });
    readable.insert(readable.end(), update.outputs.begin(), update.outputs.end());
  }
  if (dice.one_in(3)) {
    stretch.swaps = {{0, 1}};
  }
  return stretch;
}

class InitialValues final : public Volume {
 public:
  InitialValues(std::shared_ptr<const RandomScheme> scheme, FieldId field)
      : scheme_(std::move(scheme)), field_(field) {}

  Triple<Index> shape() const override { return scheme_->stored.shape; }

  void read(const Block& block, std::span<double> values) override {
    const auto [nx, ny, nz] = shape();
    for (Index i = 0; i < std::ssize(values); ++i) {
      values[i] = scheme_->initial_value(
          field_, (block.z_of(i / nx) * ny + block.y_of(i / nx)) * nx + i % nx);
    }
  }

 private:
  std::shared_ptr<const RandomScheme> scheme_;
  FieldId field_;
};

}  // namespace

RandomScheme::RandomScheme(unsigned seed, Grid grid, Index steps)
    : stored(random_storage(seed, grid)) {
  Dice dice(seed);
  const auto add = [&](std::string name, Lifetime lifetime) {
    fields.push_back(random_field(dice, std::move(name), lifetime, stored.has_end_nodes));
  };
  add("potential", Lifetime::state);
  for (Index count = dice.between(2, 3); count > 0; --count) {
    add("f" + std::to_string(fields.size()), Lifetime::state);
  }
  for (Index count = dice.between(0, 2); count > 0; --count) {
    add("t" + std::to_string(fields.size()), Lifetime::temporary);
  }
  add("constant", Lifetime::constant);
  add("labels", Lifetime::constant);
  fields.back().element = Element::label;
  fields.back().odd_faces = 0;
  watched_faces = dice.one_in(2) ? static_cast<unsigned>(dice.between(0, 63)) : 0;
  const Index first = dice.one_in(3) ? dice.between(1, steps) : steps;
  phases.push_back(random_stretch(dice, fields, first));
  if (first < steps) {
    phases.push_back(random_stretch(dice, fields, steps - first));
  }
}

double RandomScheme::initial_value(FieldId field, Index cell) const {
  const std::uint64_t bits =
      random_bits(random_step * static_cast<std::uint64_t>(16 * cell + field + 1));
  return fields[field].element == Element::label ? static_cast<double>(bits % 5)
                                                 : static_cast<double>(bits >> 11) * 0x1p-52 - 1;
}

std::unique_ptr<Equation> read_random_scheme(const EquationInput& input) {
  const DeckValue key = input.deck["stages"]["seed"];
  const Clock clock = read_clock(input.deck["time"], {1, 1}, LastStep::whole);
  const auto scheme =
      std::make_shared<const RandomScheme>(static_cast<unsigned>(key.integer(0, 1 << 30)),
                                           read_grid(input.deck["grid"], {}), clock.steps);
  auto equation = std::make_unique<Equation>(scheme->stored, clock);
  equation->receivers = read_receivers(input.deck["receivers"], equation->grid());
  for (FieldSpec field : scheme->fields) {
    field.values = {key, std::make_shared<InitialValues>(
                             scheme, static_cast<FieldId>(equation->fields().size()))};
    equation->add_field(std::move(field));
  }
  equation->phases.clear();
  for (const RandomScheme::Stretch& stretch : scheme->phases) {
    equation->phases.push_back(
        {.end = {[steps = stretch.steps](Index) { return steps; }, stretch.steps},
         .swaps = stretch.swaps,
         .final_file = &stretch == &scheme->phases.back() ? output_names::final_field
                                                          : output_names::final_along(0)});
    for (const RandomScheme::Update& update : stretch.updates) {
      with_real(equation->grid().precision, [&]<class Real>(Real) {
        with_mix<Real>(update, [&](auto mix) {
          equation->add_stage(general_stage(
              *equation, update.inputs, update.outputs, [mix](StageCall&) { return mix; },
              scheme->watched_faces));
        });
      });
    }
  }
  return equation;
}

}  // namespace spillway::test
