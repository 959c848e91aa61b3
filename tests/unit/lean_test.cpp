#include "engine/lean.hpp"

#include <gtest/gtest.h>

namespace spillway::test {
namespace {

using Uses = std::vector<ArrayUse>;

Lean lean_of(const std::vector<Uses>& step, Index steps) {
  LeanCounter counter(3);
  for (Index done = 0; done < steps; ++done) {
    for (const Uses& stage : step) {
      counter.add_stage(stage);
    }
  }
  return counter.lean();
}

constexpr ArrayId electric = 0;
constexpr ArrayId magnetic = 1;
constexpr ArrayId kept = 2;

TEST(Lean, OfAYeeGridIsOnePlaneAStepWhateverLiesBetweenItsStages) {
  const Uses faraday{{electric, false, 0, 1}, {magnetic}, {magnetic, true}};
  const Uses ampere{{magnetic, false, 1, 0}, {electric}, {electric, true}};
  const Uses statistic{{magnetic}, {kept}, {kept, true}};
  for (const std::vector<Uses>& step :
       {std::vector{faraday, ampere}, {faraday, statistic, ampere}}) {
    const Lean lean = lean_of(step, 100);
    EXPECT_EQ(lean.last.lag, 100);
    EXPECT_EQ(lean.last.rise, 100);
    EXPECT_EQ(lean.depth(), 101);
  }
}

TEST(Lean, KeepsAStageFromOverwritingWhatTheNextTileHasYetToRead) {
  const Lean lean =
      lean_of({{{electric, false, 3, 0}, {magnetic, true}}, {{kept}, {electric, true}}}, 1);
  EXPECT_EQ(lean.last.lag, 3);
  EXPECT_EQ(lean.last.rise, 3);
}

TEST(Lean, OfPointwiseStagesIsNothing) {
  EXPECT_EQ(lean_of({{{electric}, {magnetic, true}}, {{magnetic}, {electric, true}}}, 9).depth(),
            0);
}

}  // namespace
}  // namespace spillway::test
