#pragma once

#include "solvers/pde/ghosts.hpp"
#include "solvers/pde/schedule.hpp"

namespace spillway::pde {

/// What generated code is given as it runs. The code names these by number alone, so no text from
/// a deck reaches a compiler, and decks that differ in their numbers share their code.
struct Arguments {
  /// A term, in the grid's precision or, if it is `wide`, in double.
  struct Value {
    TermId term;
    bool wide;

    bool operator==(const Value&) const = default;
  };

  /// A profile's table has so many cells beyond each face, for a halo and a vector's overhang.
  static constexpr int margin = 24;

  std::vector<Slot> inputs;
  std::vector<Reach> sweep_reaches;  ///< By input, on the storage axes.
  std::vector<Reach> reaches;        ///< The same with the cells near closed faces.
  std::vector<TermId> numbers;       ///< Uniform terms, in the grid's precision.
  std::vector<TermId> wide_numbers;
  std::vector<Value> profiles;
  std::vector<Closure<double>> closures;  ///< In pairs, for the two faces of an axis.

  unsigned lopsided_axes = 0;  ///< The user's, along which a difference tells the two ways apart.
  double operations = 0;       ///< For each cell, weighted by their time.

  int input(Slot slot) {
    const int number = place_among(inputs, slot);
    sweep_reaches.resize(inputs.size());
    reaches.resize(inputs.size());
    return number;
  }

  /// Adds the item if it is new.
  template <class T>
  static int place_among(std::vector<T>& items, const T& item) {
    const auto place = std::ranges::find(items, item) - items.begin();
    if (place == std::ssize(items)) {
      items.push_back(item);
    }
    return static_cast<int>(place);
  }
};

/// What all code of a system is made from.
struct Model {
  System& system;
  Faces& faces;
  const Storage& storage;
  const Layout& layout;
};

}  // namespace spillway::pde
