#include "engine/planner.hpp"

#include <gtest/gtest.h>

#include "tests/support/dice.hpp"

namespace spillway::test {
namespace {

constexpr Index gib = Index{1} << 30;
constexpr CpuResources cpu{.threads = 15, .cache_bytes = Index{32} << 20};

/// A field that alternates between its home and a temporary array.
Workload one_level(Index planes, Index plane_bytes, Index reach = 1) {
  return {.planes = planes,
          .arrays = {{Role::state, plane_bytes}, {Role::temporary, plane_bytes}},
          .step = {2 * plane_bytes, 1, reach, reach},
          .step_multiple = 2,
          .lean = [reach](Index steps) {
            const Index lag = round_up(steps, 2) * reach;
            return Lean{{lag, lag}, lag + reach, lag + reach};
          }};
}

/// A plan that the user has left free must at least be one that can run.
void expect_obeyed(const PlanOverrides& overrides, const Plan& plan, Index run_steps) {
  if (overrides.slab) {
    EXPECT_EQ(plan.slab, *overrides.slab);
  }
  if (overrides.steps_per_pass) {
    EXPECT_EQ(plan.steps_per_pass, std::clamp<Index>(run_steps, 1, *overrides.steps_per_pass));
  }
  if (overrides.memory) {
    EXPECT_EQ(plan.memory, *overrides.memory);
  } else {
    EXPECT_TRUE(plan.memory == MemoryMode::device || plan.memory == MemoryMode::staged);
  }
  EXPECT_GE(plan.slab, 1);
  EXPECT_GE(plan.steps_per_pass, 1);
  EXPECT_LE(plan.steps_per_pass, std::max<Index>(run_steps, 1));
}

TEST(Planner, KeepsWithinAnyBudgetAndKnowsTheLeast) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Index planes = dice.between(1, 3000);
    const Index plane_bytes = 16 * dice.between(1, 1 << 20);
    Workload workload = one_level(planes, plane_bytes, dice.between(1, 4));
    workload.periodic = dice.one_in(3);
    workload.record_bytes = [per_step = dice.between(0, 5000)](Index steps) {
      return per_step * steps;
    };
    PlanOverrides overrides{
        .memory = dice.pick<std::optional<MemoryMode>>(
            {std::nullopt, MemoryMode::staged, MemoryMode::managed, MemoryMode::device})};
    overrides.slab = dice.pick<std::optional<Index>>({std::nullopt, std::nullopt, 1, 40});
    overrides.steps_per_pass = dice.pick<std::optional<Index>>({std::nullopt, std::nullopt, 3, 64});
    const Index run_steps = dice.between(0, 2000);

    const Index least = least_footprint(workload, run_steps, overrides).gpu_bytes;
    EXPECT_FALSE(fastest_plan(workload, run_steps, overrides, {least - 1}, {}, cpu));
    for (const Index budget : {least, least * dice.between(2, 100)}) {
      const Plan plan = fastest_plan(workload, run_steps, overrides, {budget}, {}, cpu).value();
      EXPECT_LE(footprint(workload, plan).gpu_bytes, budget);
      expect_obeyed(overrides, plan, run_steps);
    }
  }
}

TEST(Planner, LeavesAGridThatFitsOnTheDevice) {
  const Plan plan = fastest_plan(one_level(512, gib / 64), 1000, {}, {70 * gib}, {}, cpu).value();
  EXPECT_EQ(plan.memory, MemoryMode::device);
}

TEST(Planner, MakesPassesDeepEnoughToHideTheLink) {
  const Workload workload = one_level(6144, gib / 64);
  for (const Rates rates : {Rates{3000e9, 43e9}, Rates{900e9, 11e9}, Rates{2000e9, 12e9}}) {
    const Plan plan = fastest_plan(workload, 5000, {}, {12 * gib}, rates, cpu).value();
    EXPECT_EQ(plan.memory, MemoryMode::staged);
    // A step moves each plane twice through device memory; a pass moves it once over the link.
    EXPECT_GT(2 * static_cast<double>(plan.steps_per_pass) / rates.device, 1 / rates.link);
    EXPECT_LE(footprint(workload, plan).host_bytes, 96 * gib * 11 / 10);
  }
}

TEST(Planner, WidensSlabsForTheSumsOfACheck) {
  Workload workload = one_level(1536, gib / 64);
  workload.longest_pass = 32;
  const auto slab = [&] {
    return fastest_plan(workload, 500, {}, {12 * gib}, {3000e9, 50e9}, cpu).value().slab;
  };
  const Index without = slab();
  workload.check = {gib / 4, 20};
  EXPECT_GT(slab(), without);
}

TEST(Planner, GivesNoShareToACpuThatHasNoCoreToSpare) {
  const Plan plan =
      fastest_plan(one_level(6144, gib / 64), 1000, {}, {12 * gib}, {}, {.threads = 0}).value();
  EXPECT_EQ(plan.cpu_share, 0);
}

TEST(Planner, TriesTheCpuOnlyWhereItsShareWouldOutweighTheSeam) {
  const auto plan = [](Index planes, Index steps, int threads) {
    return fastest_plan(one_level(planes, gib / 64), steps, {}, {gib / 2}, {}, {threads}).value();
  };
  EXPECT_EQ(plan(512, 400, 48).cpu_share, std::nullopt);
  EXPECT_GT(plan(512, 400, 48).trial_share, 0);
  EXPECT_EQ(plan(512, 400, 15).cpu_share, 0);
  EXPECT_EQ(plan(64, 400, 48).cpu_share, 0);
  EXPECT_EQ(plan(512, 30, 48).cpu_share, 0);  // It would end before the share was found.
}

TEST(Planner, CutsLongRowsOfAWideStencilIntoBandsOnlyBesideAGpu) {
  Workload workload = one_level(1024, gib / 256, 4);
  workload.rows = 1024;
  CpuResources cores{15, Index{105} << 20, Index{2} << 20};
  EXPECT_EQ(plan_for_cpu(workload, 100, {}, cores).cpu_banding.height, 0);
  cores.beside_gpu = true;
  EXPECT_GT(
      fastest_plan(workload, 100, {.cpu_share = 0.1}, {gib}, {}, cores).value().cpu_banding.height,
      0);
}

TEST(Planner, GivesASwappedGridInFilesLongStripsWithinTheBudget) {
  Workload workload = one_level(4096, gib / 128);
  workload.loads_by_rows = true;
  for (const Index host_bytes : {gib, 8 * gib}) {
    const Plan plan =
        fastest_plan(workload, 100, {.slab = 2, .scratch = "files"}, {gib, host_bytes}, {}, cpu)
            .value();
    EXPECT_LE(footprint(workload, plan).host_bytes, host_bytes);
    EXPECT_GE(place(workload, plan, workload.arrays[0]).inbox * gib / 128,
              std::min(host_bytes / 2, gib));
  }
}

TEST(Planner, SpreadsStepsEvenlyOverPasses) {
  const Workload workload = one_level(100, 1024);
  std::vector<Index> lengths;
  for (Index left = 130; left > 0; left -= lengths.back()) {
    lengths.push_back(next_pass_steps(workload, 64, left));
  }
  EXPECT_EQ(lengths, (std::vector<Index>{44, 44, 42}));
}

}  // namespace
}  // namespace spillway::test
