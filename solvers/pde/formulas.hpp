#pragma once

#include "solvers/pde/calculus.hpp"

namespace spillway::pde {

/// The names that a deck declares, and the reading of formulas that use them.
class Formulas {
 public:
  Formulas(Terms& terms, const Discretisation& scheme);

  /// Lists the names in a table, and refuses any that cannot be one.
  static std::vector<std::string> names_in(const DeckValue& table, std::size_t most);

  /// Declares the name of `key`, as a term or as the key's own formula. All names must be declared
  /// before a formula is read.
  void declare(const std::string& name, const DeckValue& key,
               std::optional<TermId> term = std::nullopt);

  TermId term_named(const std::string& name);
  /// A number or a formula. A missing key is refused.
  TermId read(const DeckValue& key);
  /// The same as it was understood, with brackets where the order might be in doubt.
  std::string understood(const DeckValue& key) const;

 private:
  struct Name {
    std::optional<DeckValue> key;  ///< None for x, y, z and t.
    std::optional<TermId> term;
  };

  formula::Instructions parsed(const DeckValue& key) const;
  TermId term_at(int position);
  TermId built(const formula::Instructions& instructions, const DeckValue& key);

  Terms& terms_;
  const Discretisation& scheme_;
  formula::Vocabulary vocabulary_;
  std::vector<Name> names_;  ///< One for each of the vocabulary's variables.
  std::vector<int> open_;    ///< Those that are being read, from the outermost.
};

}  // namespace spillway::pde
