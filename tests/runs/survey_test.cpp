#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "tests/simulator/simulator.hpp"
#include "tests/support/cuda_test.hpp"
#include "tests/support/random_survey.hpp"

namespace spillway::test {
namespace {

const std::vector<Overrides> modes_of_a_gpu{{"run.memory=device"},
                                            {"run.memory=staged", "run.cpu_share=0"},
                                            {"run.memory=staged", "run.cpu_share=0.4"}};

/// Takes random surveys and gradients to their end in each mode, with some stops after which they
/// go on in another. Returns the passes that began within the one before.
Index expect_same_surveys(unsigned cases, const Triple<Index>& largest,
                          const std::vector<Overrides>& modes, bool simulated) {
  Index overlaps = 0;
  for (unsigned seed = 0; seed < cases; ++seed) {
    Dice dice(seed);
    const RandomSurvey random(dice, largest, seed % 2 == 0);
    const Results expected = run_deck(random.deck(), {"run.backend=cpu", "run.shots_at_once=1"});
    const Supervision supervision{
        .succession = {.resume = true},
        .stop_request = [&] { return dice.one_in(30) ? std::optional("a test") : std::nullopt; },
        .warn = [](const std::string& message) { ADD_FAILURE() << message; }};
    for (std::size_t mode = 0; mode < modes.size(); ++mode) {
      const TestFolder folder;
      Results last{.status = Status::stopped};
      std::string plans;
      for (std::size_t piece = mode; last.status == Status::stopped; ++piece) {
        const Overrides settings = modes[piece % modes.size()] + random_batches(dice);
        plans += fmt::format("; {}", fmt::join(settings, " "));
        Simulator simulator({.seed = seed});
        last = run_deck_into(folder / "out", random.deck(), settings,
                             simulated ? simulator.machine() : Machine{}, supervision);
        EXPECT_THAT(simulator.violations(), testing::IsEmpty()) << "seed " << seed << plans;
        overlaps += last.performance.engine.overlaps;
      }
      EXPECT_EQ(differences(expected, last), "") << "seed " << seed << plans;
    }
  }
  return overlaps;
}

TEST(Surveys, SameBitsInEverySimulatedMode) {
  const TestFolder folder;
  std::vector<Overrides> modes = modes_of_a_gpu;
  modes.insert(modes.end(), {{"run.memory=mapped", "run.cpu_share=0.2"},
                             {"run.memory=managed"},
                             {"run.memory=managed", "run.cpu_share=0.3"},
                             {"run.scratch=" + (folder / "files").string()},
                             {"run.backend=cpu"}});
  expect_same_surveys(8, {12, 10, 20}, modes, true);
}

TEST(Surveys, SameBitsInOverlappingPasses) {
  EXPECT_GT(expect_same_surveys(6, {9, 8, 240}, {modes_of_a_gpu[1]}, true), 5);
}

TEST(Surveys, SameBitsOnKokkos) {
  if (const FoundDevice found = find_kokkos_device(); !found.device) {
    GTEST_SKIP() << found.why_not;
  }
  const Overrides kokkos{"run.backend=kokkos", "run.gpu_memory=256MiB"};
  expect_same_surveys(4, {12, 10, 20}, {kokkos + modes_of_a_gpu[0], kokkos + modes_of_a_gpu[1]},
                      false);
}

TEST(Surveys, SameBitsInBands) {
  Dice dice(1);
  std::optional<RandomSurvey> random;
  Results banded{};
  while (banded.plan.cpu_banding.height == 0) {
    banded =
        run_deck(random.emplace(dice, Triple<Index>{9, 70, 60}, true).deck(), {"run.backend=cpu"},
                 {.threads = 2, .cache_bytes = 0, .own_cache_bytes = Index{1} << 21});
  }
  EXPECT_EQ(differences(run_deck(random->deck(), {"run.backend=cpu"}), banded), "");
}

using GpuSurveys = CudaTest;

TEST_F(GpuSurveys, SameBitsInEveryMode) {
  expect_same_surveys(24, {150, 30, 30}, modes_of_a_gpu, false);
}

TEST_F(GpuSurveys, SameBitsOnLargeGrids) {
  EXPECT_GT(expect_same_surveys(8, {300, 100, 400}, modes_of_a_gpu, false), 0);
}

}  // namespace
}  // namespace spillway::test
