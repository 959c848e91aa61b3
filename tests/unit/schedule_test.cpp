#include "engine/schedule.hpp"

#include <map>

#include <gtest/gtest.h>

#include "tests/support/dice.hpp"

namespace spillway::test {
namespace {

Schedule random_schedule(Dice& dice) {
  Schedule whole{.ghosts_below = dice.one_in(3),
                 .ghosts_above = dice.one_in(3),
                 .reach = dice.between(1, 4),
                 .stages = dice.between(0, 12),
                 .slab = dice.between(1, dice.one_in(4) ? 200 : 9)};
  const Index depth = whole.stages * whole.reach;
  whole.domain = {whole.ghosts_below ? -depth : 0,
                  dice.between(1, 60) + (whole.ghosts_above ? depth : 0)};
  return whole;
}

/// Follows a schedule with two buffers that hold, for each plane, the stage last written to it.
class Replay {
 public:
  explicit Replay(const Schedule& whole) : whole_(whole) {
    for (Index z = whole.domain.begin; z < whole.domain.end; ++z) {
      held_[z] = {0, -1};
    }
  }

  void follow(const Schedule& part) {
    Range present{part.touched().begin, part.touched().begin};
    for (Index tile = 0; tile < part.tiles(); ++tile) {
      present.end += take_next(present.end, part.fetched(tile));
      ASSERT_LE(present.size(), part.lean() + part.slab);
      for (Index stage = 1; stage <= part.stages; ++stage) {
        compute(stage, part.computed(tile, stage), present);
      }
      present.begin += take_next(present.begin, part.released(tile));
    }
    EXPECT_TRUE(present.empty());
    EXPECT_EQ(present.end - part.touched().begin, part.touched().size());
  }

  void expect_finished() const {
    EXPECT_EQ(work_, whole_.work());
    const Range owned = whole_.region(whole_.stages);
    for (Index z = owned.begin; z < owned.end; ++z) {
      EXPECT_EQ(held_.at(z)[whole_.stages % 2], whole_.stages);
    }
  }

 private:
  static Index take_next(Index expected_begin, Range planes) {
    EXPECT_TRUE(planes.empty() || planes.begin == expected_begin);
    return planes.size();
  }

  void compute(Index stage, Range planes, Range present) {
    for (Index z = planes.begin; z < planes.end; ++z, ++work_) {
      const Range read = Range{z, z + 1}.widened(whole_.reach).clipped(whole_.domain);
      ASSERT_EQ(read.clipped(present), read);
      for (Index neighbour = read.begin; neighbour < read.end; ++neighbour) {
        ASSERT_EQ(held_.at(neighbour)[(stage - 1) % 2], stage - 1);
      }
      ASSERT_EQ(held_.at(z)[stage % 2], stage - 2);  // A leapfrog step needs the level before last.
      held_.at(z)[stage % 2] = stage;
    }
  }

  Schedule whole_;
  std::map<Index, std::array<Index, 2>> held_;
  Index work_ = 0;
};

TEST(Schedule, ComputesEachPlaneOnceFromPlanesThatArePresent) {
  for (unsigned seed = 0; seed < 1000 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Schedule whole = random_schedule(dice);
    Replay replay(whole);
    replay.follow(whole);
    replay.expect_finished();
  }
}

TEST(Schedule, TheCpuNeedsNothingFromTheGpuWhichThenFillsTheGap) {
  for (unsigned seed = 0; seed < 1000 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Schedule whole = random_schedule(dice);
    const Index split = split_for_share(whole, dice.real(-0.1, 1.1));
    Schedule above = whole.with(Schedule::Part::above_split, split);
    above.slab = dice.between(1, 9);
    EXPECT_GE(above.touched().begin, split);
    Replay replay(whole);
    replay.follow(above);
    replay.follow(whole.with(Schedule::Part::below_split, split));
    replay.expect_finished();
  }
}

TEST(Schedule, PiecesMakeUpTilesAndFindTheirRoomFree) {
  for (unsigned seed = 0; seed < 1000 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    Schedule whole = random_schedule(dice);
    whole.piece = dice.between(1, whole.slab);
    std::vector<Index> released_below;  // After each piece of each tile.
    Index fetched = whole.domain.begin;
    Index released = whole.domain.begin;
    for (Index tile = 0; tile < whole.tiles(); ++tile) {
      for (Index piece = 0; piece < whole.pieces(); ++piece) {
        fetched += whole.fetched(tile, piece).size();
        const Index awaited = std::ssize(released_below) - 2 * whole.pieces() - 1;
        const Index lowest = awaited < 0 ? whole.domain.begin : released_below[awaited];
        EXPECT_LE(fetched - lowest, whole.planes_in_flight());
        released += whole.released(tile, piece).size();
        released_below.push_back(released);
      }
    }
    EXPECT_EQ(fetched, whole.domain.end);
    EXPECT_EQ(released, whole.domain.end);
  }
}

TEST(Schedule, AShareIsTheTrapezoidsArea) {
  const Schedule whole{.domain = {0, 1000}, .reach = 2, .stages = 99};
  // Above 700 the stages have 298, 296, ... 102 planes: 200 on average.
  EXPECT_EQ(split_for_share(whole, 0.2), 700);
}

}  // namespace
}  // namespace spillway::test
