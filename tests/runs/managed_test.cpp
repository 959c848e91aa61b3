#include <gmock/gmock.h>

#include "app/bench.hpp"
#include "tests/simulator/simulator.hpp"
#include "tests/support/deck_run.hpp"

namespace spillway::test {
namespace {

/// A field of 15.6 MiB, which takes 8 blocks.
class ManagedMemory : public testing::Test {
 protected:
  static constexpr Index field_bytes = 8 * managed_block_bytes;

  /// Checks the bits and the simulator's rules.
  Results run_on(Simulator& simulator, const Overrides& overrides) const {
    Results results = run_deck(deck, overrides, simulator.machine());
    EXPECT_EQ(differences(run_deck(deck, overrides + Overrides{"run.backend=cpu"}), results), "");
    EXPECT_THAT(simulator.violations(), testing::IsEmpty());
    return results;
  }

  TestFolder folder;
  std::filesystem::path deck = folder.write("deck.toml", R"-(
    grid = { shape = [200, 100, 204], spacing = 1 }
    heat = { conductivity = 1, heat_capacity = 1, initial = "sin(x * z)" }
    time.steps = 16
    output.stride = [7, 5, 1]
    run.memory = "managed")-");
};

TEST_F(ManagedMemory, IsRefusedWithoutConcurrentAccess) {
  Simulator simulator({.concurrent_managed = false});
  EXPECT_THAT(
      [&] { run_deck(deck, {}, simulator.machine()); },
      testing::ThrowsMessage<InputError>(testing::AllOf(
          testing::HasSubstr("deck.toml:6: run.memory"), testing::HasSubstr("\"staged\""))));
}

TEST_F(ManagedMemory, IsPlannedAtTheRateOfMigration) {
  const Overrides large{"grid.shape=[512,512,4096]", "heat.initial=1", "time.steps=4000",
                        "run.fusion=false"};
  const auto plan_at = [&](double rate, const std::string& memory) {
    Simulator simulator({.migration_rate = rate});
    Ranks alone;
    Problem problem(deck, large + Overrides{"run.gpu_memory=1GiB", "run.memory=" + memory}, alone);
    const Job job = plan_job(problem, Purpose::plan, simulator.machine());
    EXPECT_THAT(simulator.violations(), testing::IsEmpty());
    EXPECT_NEAR(job.ceilings.value().migration.value_or(0), memory == "managed" ? rate : 0,
                0.02 * rate);
    return job.plan.steps_per_pass;
  };
  // A step moves each plane twice through device memory, and a pass moves it once each way.
  const auto steps_to_hide = [](double rate) {
    return static_cast<Index>(Rates{}.device / 2 / rate);
  };
  EXPECT_GE(plan_at(6e9, "managed"), steps_to_hide(6e9) * 9 / 10);
  EXPECT_LT(plan_at(6e9, "staged"), steps_to_hide(6e9) / 2);
  EXPECT_LT(plan_at(40e9, "managed"), steps_to_hide(6e9) * 3 / 4);
}

TEST_F(ManagedMemory, StaysOnTheGpuIfItFits) {
  for (const std::string tiling : {"run.prefetch=true", "run.slab=9"}) {
    Simulator simulator({});
    const Results results = run_on(simulator, {"run.steps_per_pass=4", tiling});
    const Paging::Counts counts = simulator.take_paging_counts();
    EXPECT_EQ(results.performance.engine.passes, 4);
    EXPECT_EQ(counts.bytes_to_gpu, field_bytes);
    EXPECT_EQ(counts.bytes_to_host, field_bytes);  // For the output.
    EXPECT_EQ(counts.gpu_faults, 0);
  }
}

TEST_F(ManagedMemory, ThatFitsSendsHomeOnlyWhatTheHostWorksOn) {
  for (const std::string reason : {"run.cpu_share=0.1", "boundary.all=periodic"}) {
    Simulator simulator({});
    run_on(simulator, {"run.steps_per_pass=4", reason});
    const Paging::Counts counts = simulator.take_paging_counts();
    EXPECT_LT(counts.bytes_to_gpu, 5 * field_bytes / 2);
    EXPECT_EQ(counts.gpu_faults + counts.host_faults, 0);
  }
}

TEST_F(ManagedMemory, OwnsUpToTheRoomThatItsPlanesLeaveTaken) {
  constexpr Index budget = Index{9} << 20;
  Simulator simulator({});
  Index held = 0;
  const Results results = run_deck(deck, {"run.gpu_memory=9MiB"}, simulator.machine(), [&](double) {
    held = std::max(held, simulator.take_paging_counts().held_bytes);
  });
  held += simulator.peak_device_bytes();
  EXPECT_LE(results.gpu_bytes, budget);
  EXPECT_GT(held, budget);
  EXPECT_EQ(results.fullest_gpu_bytes, held);
  EXPECT_THAT(results.notes, testing::Contains(testing::HasSubstr("other jobs may see up to")));
}

TEST(ManagedBench, ChecksTheBitsOfEachWayOnAFullCard) {
  Simulator simulator({.capacity = Index{192} << 20});
  const Bench bench(simulator.machine(), false, true);
  EXPECT_NEAR(bench.gpu_rates().value().migration.value(), 10e9, 0.2e9);
  simulator.take_paging_counts();
  BenchDeck deck = bench_decks().front();
  deck.text = [](const Triple<Index>& shape, Index) {
    return bench_decks().front().text(shape, 6);
  };
  const Bench::Json cases = bench.run_cases(deck, Index{48} << 20);
  for (const char* name : {"managed_fits", "managed", "page_faults"}) {
    EXPECT_EQ(cases.at(name).at("memory"), "managed");
    EXPECT_EQ(cases.at(name).at("same_bits"), true);
  }
  EXPECT_GT(simulator.take_paging_counts().evictions, 0);
  EXPECT_THAT(simulator.violations(), testing::IsEmpty());
}

TEST(ManagedBench, RunsEveryEquation) {
  Simulator simulator({.capacity = Index{256} << 20});
  const Bench bench(simulator.machine(), false, true);
  for (BenchDeck deck : bench_decks()) {
    SCOPED_TRACE(deck.name);
    // The size then sets only the budget.
    deck.stored_bytes = Index{1} << 15;
    deck.text = [text = deck.text](const Triple<Index>& shape, Index) { return text(shape, 4); };
    const Bench::Json cases = bench.run_cases(deck, Index{256} << 20);
    for (const char* name : {"managed_fits", "managed", "page_faults"}) {
      EXPECT_EQ(cases.at(name).at("same_bits"), true);
    }
  }
  EXPECT_THAT(simulator.violations(), testing::IsEmpty());
}

TEST(ManagedBench, FindsOtherBits) {
  Simulator simulator({.capacity = Index{192} << 20});
  BenchDeck deck = bench_decks().front();
  deck.text = [](const Triple<Index>& shape, Index) {
    static int calls = 0;
    return bench_decks().front().text(shape, ++calls == 5 ? 3 : 2);
  };
  const Bench::Json cases =
      Bench(simulator.machine(), false, true).run_cases(deck, Index{48} << 20);
  EXPECT_EQ(cases.at("managed").at("same_bits"), true);
  EXPECT_EQ(cases.at("page_faults").at("same_bits"), false);
}

}  // namespace
}  // namespace spillway::test
