#include "solvers/registry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solvers/cahn_hilliard/cahn_hilliard.hpp"
#include "solvers/conduction/conduction.hpp"
#include "solvers/heat/heat.hpp"
#include "solvers/wave/wave.hpp"

namespace spillway {
namespace {

struct KnownEquation {
  KeyList sections;  ///< The first names the equation.
  std::unique_ptr<Equation> (*read)(const DeckValue& deck, Workload& workload, Ranks& ranks,
                                    const EarlyCheck& check_early);
};

std::vector<KnownEquation> known_equations() {
  return {
      {{"heat", "image", "material", "boundary", "time", "receivers"}, heat::read_equation},
      {{"wave", "source", "boundary", "time", "receivers"}, wave::read_equation},
      {{"conduction", "image", "material", "boundary"}, conduction::read_equation},
      {{"cahn_hilliard", "boundary", "time", "receivers"}, cahn_hilliard::read_equation},
  };
}

void refuse_second_equation(const DeckValue& deck) {
  std::string_view first;
  for (const KnownEquation& known : known_equations()) {
    const std::string_view name = known.sections.front();
    if (deck[name] && !first.empty()) {
      deck[name].refuse(fmt::format("[{}] is given too; keep one equation in a deck", first));
    }
    first = deck[name] ? name : first;
  }
}

}  // namespace

std::unique_ptr<Equation> read_equation(const DeckValue& deck, const KeyList& shared_sections,
                                        Workload& workload, Ranks& ranks,
                                        const EarlyCheck& check_early) {
  refuse_second_equation(deck);
  KeyList any_section = shared_sections;
  KeyList names;
  for (const KnownEquation& known : known_equations()) {
    KeyList sections = shared_sections;
    sections.insert(sections.end(), known.sections.begin(), known.sections.end());
    if (deck[known.sections.front()]) {
      return known.read(deck.allow_only(sections), workload, ranks, check_early);
    }
    names.push_back(known.sections.front());
    std::copy_if(known.sections.begin(), known.sections.end(), std::back_inserter(any_section),
                 [&](std::string_view name) {
                   return std::count(any_section.begin(), any_section.end(), name) == 0;
                 });
  }
  deck.allow_only(any_section);  // A misspelt equation is the likeliest cause.
  deck.refuse(fmt::format("the deck names no equation; add [{}]", fmt::join(names, "] or [")));
}

}  // namespace spillway
