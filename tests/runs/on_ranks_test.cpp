#include <gmock/gmock.h>

#include "tests/simulator/simulator.hpp"
#include "tests/support/same_bits.hpp"

namespace spillway::test {
namespace {

/// MPI, which must never be given the memory that a simulator manages.
class WatchedMpi final : public Transport {
 public:
  int rank() const override { return mpi_->rank(); }
  int size() const override { return mpi_->size(); }
  int least(int value) noexcept override { return mpi_->least(value); }
  void split(int group) noexcept override { mpi_->split(group); }

  std::vector<std::string> all_gather(std::string_view bytes) noexcept override {
    check(std::as_bytes(std::span(bytes)));
    return mpi_->all_gather(bytes);
  }

  std::vector<std::string> gather(std::string_view bytes) noexcept override {
    check(std::as_bytes(std::span(bytes)));
    return mpi_->gather(bytes);
  }

  void shift(int distance, std::span<const std::byte> sent,
             std::span<std::byte> received) noexcept override {
    check(sent);
    check(received);
    mpi_->shift(distance, sent, received);
  }

  Simulator* simulator = nullptr;

 private:
  void check(std::span<const std::byte> bytes) const {
    EXPECT_FALSE(simulator != nullptr && simulator->is_managed(bytes));
  }

  std::unique_ptr<Transport> mpi_ = start_mpi();
};

/// Runs a deck in pieces, each in a mode and tiling of its own. Returns the pieces that stopped.
Index run_in_pieces(const std::filesystem::path& folder, const std::filesystem::path& deck,
                    Ranks& ranks, WatchedMpi& mpi, Dice& dice, Results& last) {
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
    mpi.simulator = &simulator;
    last = run_deck_into(folder, deck, mode + random_tiling(dice), simulator.machine(), supervision,
                         &ranks);
    mpi.simulator = nullptr;
    EXPECT_THAT(simulator.violations(), testing::IsEmpty());
    if (last.status != Status::stopped) {
      return stops;
    }
  }
}

/// tests/cli/test_ranks.py starts this under mpirun.
TEST(OnRanks, RandomStagesGiveTheBitsOfOneRankAndOfTheNaiveLoop) {
  auto transport = std::make_unique<WatchedMpi>();
  WatchedMpi& mpi = *transport;
  Ranks ranks(std::move(transport));
  ASSERT_GT(ranks.size(), 1);
  constexpr unsigned cases = 24;
  Index runs = 0;
  Index stops = 0;
  for (unsigned seed = 0; seed < cases; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    Triple<Index> shape{dice.between(2, 9), dice.between(1, 5), dice.between(12, 70)};
    std::swap(shape[1], shape[seed % 3 == 0 ? 2 : 1]);
    const RandomStages random(dice, shape);
    const TestFolder own;
    const std::string folder = ranks.first_text((own / "out").string());
    Results last{};
    try {
      stops += run_in_pieces(folder, random.deck(), ranks, mpi, dice, last);
    } catch (const InputError& refusal) {
      mpi.simulator = nullptr;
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
