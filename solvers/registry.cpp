#include "solvers/registry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solvers/cahn_hilliard/cahn_hilliard.hpp"
#include "solvers/cahn_hilliard/keys.hpp"
#include "solvers/conduction/conduction.hpp"
#include "solvers/conduction/keys.hpp"
#include "solvers/elastic/elastic.hpp"
#include "solvers/elastic/keys.hpp"
#include "solvers/flow/flow.hpp"
#include "solvers/flow/keys.hpp"
#include "solvers/heat/heat.hpp"
#include "solvers/heat/keys.hpp"
#include "solvers/maxwell/keys.hpp"
#include "solvers/maxwell/maxwell.hpp"
#include "solvers/pde/keys.hpp"
#include "solvers/pde/pde.hpp"
#include "solvers/wave/keys.hpp"
#include "solvers/wave/wave.hpp"

namespace spillway {
namespace {

void refuse_second_equation(const KnownEquations& equations, const DeckValue& deck) {
  std::string_view first;
  for (const KnownEquation& known : equations) {
    const std::string_view name = known.sections.front().name;
    if (deck[name] && !first.empty()) {
      deck[name].refuse(fmt::format("[{}] is given too; keep one equation in a deck", first));
    }
    first = deck[name] ? name : first;
  }
}

}  // namespace

KnownEquations built_in_equations() {
  return {
      {heat::deck_sections(), heat::read_equation},
      {wave::deck_sections(), wave::read_equation},
      {maxwell::deck_sections(), maxwell::read_equation},
      {elastic::deck_sections(), elastic::read_equation},
      {conduction::deck_sections(), conduction::read_equation},
      {flow::deck_sections(), flow::read_equation},
      {cahn_hilliard::deck_sections(), cahn_hilliard::read_equation},
      {pde::deck_sections(), pde::read_equation},
  };
}

std::vector<Schema> deck_schemas(const KnownEquations& equations, const CommonSections& common) {
  std::vector<Schema> decks;
  for (const KnownEquation& known : equations) {
    Schema& deck = decks.emplace_back(schema::table(known.sections).with(common.always));
    const auto has = [own = deck.names()](std::string_view name) {
      return std::ranges::count(own, name) > 0;
    };
    std::ranges::copy_if(common.with_time, std::back_inserter(deck.keys),
                         [&](const Key& key) { return has("time") && !has(key.name); });
  }
  return decks;
}

std::unique_ptr<Equation> read_equation(const KnownEquations& equations, const EquationInput& input,
                                        const CommonSections& common) {
  const DeckValue& deck = input.deck;
  refuse_second_equation(equations, deck);
  KeyList names;
  for (const KnownEquation& known : equations) {
    if (deck[names.emplace_back(known.sections.front().name)]) {
      if (const DeckValue gradient = deck["gradient"]; gradient && names.back() != "wave") {
        gradient.refuse(fmt::format("only [wave] has a gradient; remove this section to run [{}]",
                                    names.back()));
      }
      deck.allow_only(deck_schemas({known}, common).front());
      return known.read(input);
    }
  }
  // A misspelt equation is the likeliest cause.
  deck.allow_only(schema::either(deck_schemas(equations, common)));
  deck.refuse(fmt::format("the deck names no equation; add [{}]", fmt::join(names, "] or [")));
}

}  // namespace spillway
