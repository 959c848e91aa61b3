#include <thread>

#include <gtest/gtest.h>

#include "tests/simulator/simulator.hpp"
#include "tests/support/deck_run.hpp"

namespace spillway::test {
namespace {

/// The GPU works on while the host is between two such passes, so a rate must count that time.
TEST(SteppingTime, CountsTheWaitBetweenOverlappedPasses) {
  const TestFolder folder;
  std::ofstream(folder / "deck.toml") << R"(
    grid = {shape = [8, 8, 160], spacing = 1}
    time = {steps = 16}
    heat = {conductivity = 1, heat_capacity = 1, initial = "z"}
    run = {memory = "staged", cpu_share = 0, slab = 16, steps_per_pass = 4}
  )";
  constexpr std::chrono::duration<double> pause(0.05);
  int pauses = 0;
  const auto pause_at_ends_of_passes = [&](double step) {
    if (step == 4 || step == 8 || step == 12) {
      std::this_thread::sleep_for(pause);
      ++pauses;
    }
  };
  Simulator simulator({});
  const EngineStatistics passes =
      run_deck(folder / "deck.toml", {}, simulator.machine(), pause_at_ends_of_passes)
          .performance.engine;
  ASSERT_EQ(passes.overlaps, 3);
  ASSERT_GE(pauses, 3);
  EXPECT_GE(passes.seconds, pauses * pause.count());
}

}  // namespace
}  // namespace spillway::test
