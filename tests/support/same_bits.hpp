#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "tests/support/random_cells.hpp"
#include "tests/support/random_elastic.hpp"
#include "tests/support/random_heat.hpp"
#include "tests/support/random_maxwell.hpp"
#include "tests/support/random_parts.hpp"
#include "tests/support/random_pde.hpp"
#include "tests/support/random_stages.hpp"
#include "tests/support/random_wave.hpp"

namespace spillway::test {

using RunOnSubject =
    std::function<Results(const std::filesystem::path&, const Overrides&, unsigned seed)>;

inline Results run_on_this_machine(const std::filesystem::path& deck, const Overrides& overrides,
                                   unsigned /*seed*/) {
  return run_deck(deck, overrides);
}

/// An elastic deck costs several times as much as any other.
template <class RandomDeck>
constexpr unsigned cases_of(unsigned usual) {
  return std::is_same_v<RandomDeck, RandomElastic> ? (usual + 1) / 2 : usual;
}

/// Over random decks and tilings, each of `modes` must write every output with the bits of a plain
/// CPU run. If `Naively`, its field must have those of the naive loop, where the deck has one.
template <class RandomDeck, bool Naively = true>
void expect_same_bits(unsigned cases, const Triple<Index>& largest,
                      const std::vector<Overrides>& modes,
                      const RunOnSubject& run = run_on_this_machine) {
  for (unsigned seed = 0; seed < cases_of<RandomDeck>(cases); ++seed) {
    Dice dice(seed);
    const Triple<Index> shape = random_shape(dice, largest);
    const RandomDeck random(dice, shape);
    const bool thinned = dice.one_in(2);  // Small snapshots are recorded inside the tiles.
    const Overrides output =
        thinned ? Overrides{"output.stride=[3,4,2]", "output.every=3"} : Overrides{};
    const Results expected =
        run_deck(random.deck(), output + Overrides{"run.backend=cpu", "run.fusion=false"});
    if constexpr (Naively && requires { random.naive_results(); }) {
      ASSERT_EQ(thinned ? "" : differences(random.naive_results(), expected.datasets), "") << seed;
    }
    for (const Overrides& mode : modes) {
      const Overrides settings =
          output + mode + (dice.one_in(8) ? Overrides{} : random_tiling(dice));
      SCOPED_TRACE(fmt::format("seed {}, shape {}, {}", seed, fmt::join(shape, " x "),
                               fmt::join(settings, " ")));
      ASSERT_EQ(differences(expected, run(random.deck(), settings, seed)), "");
    }
  }
}

using RandomDecks =
    testing::Types<RandomHeat, RandomWave, RandomScan, RandomCahnHilliard, RandomUniformHeat,
                   RandomStages, RandomMaxwell, RandomPde, RandomParts, RandomElastic>;

/// Kokkos runs only what was compiled with the program.
template <class RandomDeck>
inline constexpr bool suits_kokkos = !std::is_same_v<RandomDeck, RandomPde>;

/// A memory mode of the CUDA back end, at each of the CPU's shares.
inline std::vector<Overrides> at_every_share(const Overrides& mode) {
  std::vector<Overrides> modes;
  for (const std::string share : {"0", "0.1", "0.5", "1", "auto"}) {
    modes.push_back(mode + Overrides{"run.backend=cuda", "run.cpu_share=" + share});
  }
  return modes;
}

}  // namespace spillway::test
