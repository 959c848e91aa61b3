#pragma once

#include "solvers/pde/calculus.hpp"
#include "solvers/sections/input_field.hpp"

namespace spillway::pde {

/// What is known of a term at a face.
struct Condition {
  enum class Given { value, gradient, nothing };

  Given given = Given::gradient;  ///< The gradient is along the outward normal.
  TermId datum = Terms::zero;     ///< It is the same all along the normal.
};

/// A field or, for one with an acceleration, its rate, which comes next.
struct Variable {
  std::string name;
  DeckValue table;
  TermId term;
  TermId rate = Terms::zero;
  bool has_velocity = false;
  bool is_velocity = false;
  std::array<Condition, face_count> faces{};
  std::optional<InputField> start;
};

/// A constant that comes from a file.
struct Input {
  std::string name;
  InputField values;
};

/// All that [pde] and [boundary] say, as first-order equations in time.
struct System {
  explicit System(const DeckValue& deck);
  System(const System&) = delete;
  System& operator=(const System&) = delete;

  const Grid& grid() const { return scheme.grid; }
  std::vector<TermId> rates() const;
  /// Of a term of x, y and z alone.
  formula::GridFormula formula_of(TermId term) const;

  Discretisation scheme;
  Terms terms;
  Triple<bool> periodic{};
  std::vector<Variable> variables;  ///< By the fields' names.
  std::vector<Input> inputs;
  std::vector<std::string> equations;  ///< As they were understood.
};

}  // namespace spillway::pde
