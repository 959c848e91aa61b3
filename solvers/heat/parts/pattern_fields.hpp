#pragma once

#include "solvers/heat/parts/parts.hpp"
#include "solvers/heat/parts/pattern_kernel.hpp"

namespace spillway::heat {

/// A field for the means of each of the settings' patterns, and the kernels that fill them.
class PatternFields {
 public:
  /// Both must outlive it.
  PatternFields(Equation& equation, const Settings& settings);

  std::size_t moving_count() const;
  /// Adds the fields to a stage's uses.
  void declare(Stage& stage) const;

  /// Takes the means of a turn that opens its span, and sets the patterns of `around`. There is a
  /// cover for each pattern that moves; the others are taken as the run starts.
  template <class Real>
  void take_means(StageCall& call, const PartsTurn& turn, const formula::Cover* covers,
                  Surroundings<Real>& around) const;

 private:
  struct Entry {
    const Pattern* pattern;
    std::optional<int> surface;  ///< As stored; none for the source.
    int term;
    FieldId field;
    Window cells;
    Table<formula::Instruction> program;
    std::optional<formula::Cover> still;
  };

  void add(Equation& equation, const Pattern* pattern, std::optional<int> surface, int term);
  /// The stored cells that may take some of a cover's heat during a span.
  Window cells_under(const formula::Cover& cover, Step span) const;

  const Equation& equation_;
  const Settings& settings_;
  std::vector<Entry> entries_;  ///< In the order of the settings' patterns.
};

}  // namespace spillway::heat
