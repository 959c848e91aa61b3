#pragma once

#include <memory>

#include "solvers/sections/receivers_section.hpp"

namespace spillway {

class Equation;

/// Shots that share a model and a clock, but are otherwise runs of their own.
struct Survey {
  struct Shot {
    Triple<double> position;
    Index receivers;
    /// Shots of one family have the same layers, and so can run together.
    Index family;
    std::optional<Correction> correction;
  };

  /// What [gradient] asks for.
  struct Gradient {
    bool is_of_misfit;  ///< Or else the `given` traces are the adjoint source.
    bool has_image;
    /// A shot's, at the run's own times, as [receiver][sample].
    std::function<std::vector<double>(Index shot)> given;
  };

  bool is_stated;  ///< A deck with [gradient] and no [survey] is a survey of one shot.
  std::vector<Shot> shots;
  /// The shots, family by family. They are run and summed in this order, and a shot's place in it
  /// is its turn.
  std::vector<Index> order;
  Index steps;          ///< Of each shot, with those that only the traces' correction needs.
  std::string choices;  ///< All that was chosen for the shots, which a resumed survey must keep.
  Index most_together;
  std::optional<Gradient> gradient;

  std::function<Positions(Index shot)> receivers_of;
  /// For a batch of shots of one family. Its receivers are theirs, one shot after another.
  std::function<std::unique_ptr<Equation>(std::span<const Index> shots)> equation_for;
  /// One that needs about as much memory as any batch of so many.
  std::function<std::unique_ptr<Equation>(Index together)> largest;

  Index count() const { return std::ssize(shots); }
  const Shot& in_turn(Index turn) const { return shots[order[turn]]; }
};

}  // namespace spillway
