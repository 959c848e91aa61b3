#include "run/survey/itinerary.hpp"

#include <map>

#include <gtest/gtest.h>

#include "tests/support/dice.hpp"

namespace spillway::test {
namespace {

/// The fewest stretches that must be passed through to reverse so many, by trying every split.
Index fewest_advances(Index stretches, Index rooms) {
  std::vector fewest(rooms + 1, std::vector<Index>(stretches + 1));
  for (Index free = 0; free <= rooms; ++free) {
    for (Index count = 2; count <= stretches; ++count) {
      fewest[free][count] = Index{1} << 40;
      for (Index before = 1; before < count && free > 0; ++before) {
        fewest[free][count] = std::min(
            fewest[free][count], before + fewest[free - 1][count - before] + fewest[free][before]);
      }
    }
  }
  return fewest[rooms][stretches];
}

TEST(Itinerary, ReversesEachStepOnceAndRepeatsTheFewest) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    Dice dice(seed);
    const BatchPlan plan{1, 2 * dice.between(1, 5), dice.between(1, 9)};
    const Index stretches = dice.between(1, 60);
    const Index steps = stretches * plan.taped_steps;
    std::map<Index, Index> rooms;
    Index unreversed = steps;
    Index forward = 0;
    for (Itinerary itinerary(steps, 2 * plan.taped_steps, plan); !itinerary.done();) {
      const Move move = itinerary.next();
      ASSERT_EQ(move.steps.begin, move.from ? rooms.at(*move.from) : 0) << seed;
      ASSERT_LE(move.steps.size(), (move.reverses ? 1 : 2) * plan.taped_steps) << seed;
      forward += move.steps.size();
      if (move.to) {
        ASSERT_LT(*move.to, plan.stored_states) << seed;
        rooms[*move.to] = move.steps.end;
      }
      if (move.reverses) {
        ASSERT_GT(move.first_record, steps) << seed;
        ASSERT_EQ(move.steps.end, std::exchange(unreversed, move.steps.begin)) << seed;
      }
    }
    EXPECT_EQ(unreversed, 0) << seed;
    EXPECT_EQ(forward,
              steps + plan.taped_steps * (1 + fewest_advances(stretches, plan.stored_states)))
        << seed;
    EXPECT_NEAR(Itinerary::forward_steps(steps, plan), static_cast<double>(forward), 1e-6) << seed;
  }
}

}  // namespace
}  // namespace spillway::test
