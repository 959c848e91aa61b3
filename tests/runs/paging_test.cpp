#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/simulator/simulator.hpp"
#include "tests/support/deck_run.hpp"

namespace spillway::test {
namespace {

constexpr Index capacity = Index{24} << 20;
constexpr Index paged_steps = 6;

/// A grid with a read-only source field, whose planes do not divide a block, at a given number of
/// halves of the simulated GPU's capacity.
class Oversubscribed : public testing::TestWithParam<int> {
 protected:
  static constexpr Index plane_bytes = 768 * 66 * 4;

  void SetUp() override {
    const Index planes = GetParam() * capacity / 2 / (2 * plane_bytes);
    state_bytes = planes * plane_bytes;
    deck = folder_.write("deck.toml", fmt::format(R"-(
      grid = {{ shape = [768, 66, {}], spacing = 1 }}
      heat = {{ conductivity = 1, heat_capacity = 1, initial = "sin(x * z)", source = "cos(y * z / 1e5)" }}
      time.steps = {}
      output.stride = [7, 5, 1]
      run = {{ memory = "managed", steps_per_pass = 3 }})-",
                                                  planes, paged_steps));
    expected_ = run_deck(deck, {"run.backend=cpu"});
  }

  /// Checks the bits and the simulator's rules, and returns the paging counts of each pass.
  std::vector<Paging::Counts> run(const Overrides& overrides, SimulatorOptions options = {}) {
    options.capacity = capacity;
    Simulator simulator(options);
    std::vector<Paging::Counts> passes;
    // Progress reaches a pass's last step again after the pass, when no work is in flight.
    double before = -1;
    const Results results = run_deck(deck, overrides, simulator.machine(), [&](double done) {
      if (done == before && done >= 3.0 * static_cast<double>(passes.size() + 1)) {
        passes.push_back(simulator.take_paging_counts());
      }
      before = done;
    });
    EXPECT_EQ(differences(expected_, results), "");
    EXPECT_THAT(simulator.violations(), testing::IsEmpty());
    EXPECT_EQ(passes.size(), 2);
    return passes;
  }

  std::filesystem::path deck;
  Index state_bytes = 0;

 private:
  TestFolder folder_;
  Results expected_;
};

void expect_no_needless_paging(const Paging::Counts& pass) {
  EXPECT_EQ(pass.gpu_faults, 0);
  EXPECT_EQ(pass.most_trips_to_gpu, 1);
  EXPECT_EQ(pass.most_trips_to_host, 1);
  EXPECT_EQ(pass.read_mostly_write_backs, 0);
  EXPECT_EQ(pass.writable_blocks_on_gpu, 0);
}

TEST_P(Oversubscribed, PrefetchingMovesEachBlockOnceEachWay) {
  for (const Paging::Counts& pass : run({"run.cpu_share=0"})) {
    expect_no_needless_paging(pass);
    // Only the state comes back: not the source, and not the temporary level.
    EXPECT_EQ(pass.bytes_to_host, round_up(state_bytes, managed_block_bytes));
  }
}

TEST_P(Oversubscribed, CpuAndGpuKeepToTheirOwnBlocks) {
  for (const std::string share : {"0.2", "0.5"}) {
    for (const Paging::Counts& pass : run({"run.cpu_share=" + share}, {.seed = 7})) {
      expect_no_needless_paging(pass);
    }
  }
}

TEST_P(Oversubscribed, PageFaultsAloneGiveTheSameBits) {
  for (const Paging::Counts& pass : run({"run.prefetch=false", "run.cpu_share=0.2"})) {
    EXPECT_GT(pass.gpu_faults, 0);
    EXPECT_EQ(pass.read_mostly_write_backs, 0);
  }
}

TEST_P(Oversubscribed, ResultsSurviveRandomEviction) {
  EXPECT_GT(run({"run.cpu_share=0", "run.slab=10"}, {.random_eviction = true}).back().evictions, 0);
}

INSTANTIATE_TEST_SUITE_P(HalvesOfCapacity, Oversubscribed, testing::Values(3, 8, 20),
                         testing::PrintToStringParamName());

TEST(Hazards, SharingABlockIsFoundOnlyWhereNothingOrdersIt) {
  const Hazards::Touch low{{0, 100}, false, true};
  const Hazards::Touch high{{managed_block_bytes - 100, managed_block_bytes}, false, true};
  const Hazards::Touch next{{managed_block_bytes, managed_block_bytes + 100}, true, true};
  Hazards hazards;
  EXPECT_EQ(hazards.add(worker_actor, {0, 0, 0, 0, 1}, low), Hazards::Finding::none);
  EXPECT_EQ(hazards.add(1, {0, 1, 0, 0, 0}, next), Hazards::Finding::none);
  EXPECT_EQ(hazards.add(1, {0, 2, 0, 0, 0}, high), Hazards::Finding::shared_block);
  EXPECT_EQ(hazards.add(1, {0, 3, 0, 0, 1}, high), Hazards::Finding::none);
}

TEST(Paging, ACyclicSweepMissesEverywhereAndWritesCleanPagesBack) {
  Paging paging(std::nullopt);
  paging.set_capacity(3 * managed_block_bytes);
  paging.touch_from_gpu({0, 4 * managed_block_bytes});
  paging.take_counts();
  paging.touch_from_gpu({0, 4 * managed_block_bytes});
  const Paging::Counts counts = paging.take_counts();
  EXPECT_EQ(counts.gpu_faults, 4);
  EXPECT_EQ(counts.bytes_to_host, 4 * managed_block_bytes);
}

}  // namespace
}  // namespace spillway::test
