#pragma once

#include "solvers/equation.hpp"
#include "tests/support/random_updates.hpp"

namespace spillway::test {

/// Fields and lists of stages, drawn from a seed. Both the solver and the naive loop follow it.
struct RandomScheme {
  struct Update {
    int kind;
    double gain;
    std::vector<FieldId> inputs;
    std::vector<FieldId> outputs;
  };

  struct Stretch {
    Index steps;
    std::vector<Update> updates;
    std::vector<std::array<FieldId, 2>> swaps;
  };

  RandomScheme(unsigned seed, Grid grid, Index steps);

  /// What a field starts from in a stored cell, counted in C order.
  double initial_value(FieldId field, Index cell) const;

  StoredGrid stored;
  unsigned watched_faces = 0;
  std::vector<FieldSpec> fields;  ///< The first two are always state.
  std::vector<Stretch> phases;
};

/// Calls `action` with the Mix of that kind.
template <class Real, int Kind = 0, class Action>
void with_mix(const RandomScheme::Update& update, const Action& action) {
  if (update.kind == Kind) {
    action(Mix<Real, Kind>{static_cast<Real>(update.gain)});
  } else if constexpr (Kind + 1 < update_kinds) {
    with_mix<Real, Kind + 1>(update, action);
  }
}

/// The equation of a deck's [stages].
std::unique_ptr<Equation> read_random_scheme(const EquationInput& input);

}  // namespace spillway::test
