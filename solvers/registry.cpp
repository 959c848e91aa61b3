#include "solvers/registry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solvers/cahn_hilliard/cahn_hilliard.hpp"
#include "solvers/conduction/conduction.hpp"
#include "solvers/flow/flow.hpp"
#include "solvers/heat/heat.hpp"
#include "solvers/maxwell/maxwell.hpp"
#include "solvers/pde/pde.hpp"
#include "solvers/wave/wave.hpp"

namespace spillway {
namespace {

void refuse_second_equation(const KnownEquations& equations, const DeckValue& deck) {
  std::string_view first;
  for (const KnownEquation& known : equations) {
    const std::string_view name = known.sections.front();
    if (deck[name] && !first.empty()) {
      deck[name].refuse(fmt::format("[{}] is given too; keep one equation in a deck", first));
    }
    first = deck[name] ? name : first;
  }
}

}  // namespace

KnownEquations built_in_equations() {
  return {
      {{"heat", "image", "material", "shape", "contact", "boundary", "time"}, heat::read_equation},
      {{"wave", "image", "material", "shape", "source", "boundary", "time"}, wave::read_equation},
      {{"maxwell", "image", "material", "shape", "source", "boundary", "time"},
       maxwell::read_equation},
      {{"conduction", "image", "material", "shape", "boundary"}, conduction::read_equation},
      {{"flow", "image", "material", "shape", "boundary"}, flow::read_equation},
      {{"cahn_hilliard", "boundary", "time"}, cahn_hilliard::read_equation},
      {{"pde", "boundary", "time"}, pde::read_equation},
  };
}

std::unique_ptr<Equation> read_equation(const KnownEquations& equations, const EquationInput& input,
                                        const KeyList& common_sections) {
  const DeckValue& deck = input.deck;
  refuse_second_equation(equations, deck);
  KeyList any_section = common_sections;
  KeyList names;
  for (const KnownEquation& known : equations) {
    KeyList sections = common_sections;
    sections.insert(sections.end(), known.sections.begin(), known.sections.end());
    if (std::ranges::count(sections, "time") > 0) {
      sections.insert(sections.end(), {"receivers", "statistic"});
    }
    if (deck[known.sections.front()]) {
      deck.allow_only(sections);
      return known.read(input);
    }
    names.push_back(known.sections.front());
    std::ranges::copy_if(sections, std::back_inserter(any_section), [&](std::string_view name) {
      return std::ranges::count(any_section, name) == 0;
    });
  }
  deck.allow_only(any_section);  // A misspelt equation is the likeliest cause.
  deck.refuse(fmt::format("the deck names no equation; add [{}]", fmt::join(names, "] or [")));
}

}  // namespace spillway
