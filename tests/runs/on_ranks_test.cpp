#include <gmock/gmock.h>

#include "tests/simulator/simulator.hpp"
#include "tests/support/same_bits.hpp"

namespace spillway::test {
namespace {

/// Runs a deck in pieces, each in a mode and tiling of its own. Returns the pieces that stopped.
Index run_in_pieces(const std::filesystem::path& folder, const std::filesystem::path& deck,
                    Ranks& ranks, Dice& dice, Results& last) {
  const Supervision supervision{.succession = {.resume = true}, .stop_request = [&] {
                                  return ranks.lead_says(dice.one_in(3)) ? std::optional("a test")
                                                                         : std::nullopt;
                                }};
  for (Index stops = 0;; ++stops) {
    const Overrides mode = dice.pick<Overrides>({{"run.backend=cpu"},
                                                 {"run.memory=device"},
                                                 {"run.memory=staged", "run.cpu_share=0"},
                                                 {"run.memory=staged", "run.cpu_share=0.4"},
                                                 {"run.memory=mapped", "run.cpu_share=0.2"},
                                                 {"run.memory=managed", "run.cpu_share=0.3"}});
    Simulator simulator({.seed = static_cast<unsigned>(stops)});
    last = run_deck_into(folder, deck, mode + random_tiling(dice), simulator.machine(), supervision,
                         &ranks);
    EXPECT_THAT(simulator.violations(), testing::IsEmpty());
    if (last.status != Status::stopped) {
      return stops;
    }
  }
}

/// tests/cli/test_ranks.py starts this under mpirun.
TEST(OnRanks, RandomStagesGiveTheBitsOfOneRankAndOfTheNaiveLoop) {
  Ranks ranks(start_mpi());
  ASSERT_GT(ranks.size(), 1);
  constexpr unsigned cases = 24;
  Index runs = 0;
  Index stops = 0;
  for (unsigned seed = 0; seed < cases; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const RandomStages random(dice, {dice.between(2, 9), dice.between(1, 5), dice.between(12, 70)});
    const TestFolder own;
    const std::string folder = ranks.first_text((own / "out").string());
    Results last{};
    try {
      stops += run_in_pieces(folder, random.deck(), ranks, dice, last);
    } catch (const InputError& refusal) {
      EXPECT_THAT(refusal.what(), testing::HasSubstr("ranks are too many"));
      continue;
    }
    ++runs;
    if (ranks.leads()) {
      EXPECT_EQ(differences(run_deck(random.deck(), {"run.backend=cpu"}), last), "");
      EXPECT_EQ(differences(random.naive_results(), last.datasets), "");
    }
  }
  EXPECT_GT(runs, cases / 2);
  EXPECT_GT(stops, cases / 2);
}

}  // namespace
}  // namespace spillway::test
