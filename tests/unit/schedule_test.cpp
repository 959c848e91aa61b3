#include "engine/schedule.hpp"

#include <map>

#include <gtest/gtest.h>

#include "tests/support/dice.hpp"

namespace spillway::test {
namespace {

/// Stages that each read two arrays, unevenly, and write a third or one of those in place.
class RandomPass final : public Pass {
 public:
  static constexpr int arrays = 3;

  explicit RandomPass(Dice& dice) : Pass(0, arrays) {
    const bool even = dice.one_in(3);
    for (Index count = dice.between(0, 12); count > 0; --count) {
      const auto written = static_cast<ArrayId>(dice.between(0, arrays - 1));
      std::vector<ArrayUse> uses{{written}, {written, true}};
      for (int other = 1; other < arrays; ++other) {
        const Index down = dice.pick({0, 0, 1, 4});
        const Index up = even ? down : dice.pick({0, 0, 1, 3});
        uses.push_back(
            {(written + other) % arrays, false, down, up, down == up ? 1 : std::max(down, up) + 2});
      }
      add_stage(uses, all_planes, 1, true);
    }
    schedule = {.ghosts_below = dice.one_in(3),
                .ghosts_above = dice.one_in(3),
                .lean = lean(),
                .stages = stages(),
                .slab = dice.between(1, dice.one_in(4) ? 200 : 9)};
    const bool has_ghosts = schedule.ghosts_below || schedule.ghosts_above;
    owned = {0, dice.between(has_ghosts ? std::max<Index>(lean().face_planes, 5) : 1, 60)};
    schedule.domain = {schedule.ghosts_below ? -lean().last.rise : 0,
                       owned.end + (schedule.ghosts_above ? lean().last.lag : 0)};
  }

  void enqueue(Index /*number*/, KernelQueue& /*queue*/) const override {}
  std::span<const std::byte> step_values() const override { return {}; }

  Schedule schedule;
  Range owned;
};

/// Follows a schedule with arrays that hold, for each plane, the last stage that wrote it.
class Replay {
 public:
  explicit Replay(const RandomPass& pass) : pass_(pass), expected_{{-1, -1, -1}} {
    for (Index stage = 0; stage < std::ssize(pass.stages()); ++stage) {
      expected_.push_back(expected_.back());
      expected_.back()[pass.uses_of(stage).front().array] = stage;
    }
    for (Index z = pass.schedule.domain.begin; z < pass.schedule.domain.end; ++z) {
      held_[z] = expected_.front();
    }
  }

  void follow(const Schedule& part) {
    Range present{part.touched().begin, part.touched().begin};
    for (Index tile = 0; tile < part.tiles(); ++tile) {
      present.end += take_next(present.end, part.fetched(tile));
      ASSERT_LE(present.size(), part.lean.depth() + part.slab);
      for (Index stage = 0; stage < std::ssize(part.stages); ++stage) {
        compute(stage, part.computed(tile, part.stages[stage]), present);
      }
      present.begin += take_next(present.begin, part.released(tile));
    }
    EXPECT_TRUE(present.empty());
    EXPECT_EQ(present.end - part.touched().begin, part.touched().size());
  }

  void expect_finished() const {
    EXPECT_EQ(work_, pass_.schedule.work());
    for (Index z = pass_.owned.begin; z < pass_.owned.end; ++z) {
      EXPECT_EQ(held_.at(z), expected_.back());
    }
  }

 private:
  static Index take_next(Index expected_begin, Range planes) {
    EXPECT_TRUE(planes.empty() || planes.begin == expected_begin);
    return planes.size();
  }

  /// Mirrors pass through the end planes, which turns a read furthest.
  Index reflected(Index z) const {
    const Schedule& whole = pass_.schedule;
    const Index last = whole.domain.end - 1;
    while (last > 0 && ((z < 0 && !whole.ghosts_below) || (z > last && !whole.ghosts_above))) {
      z = z < 0 ? -z : 2 * last - z;
    }
    return whole.domain.size() == 1 ? 0 : z;
  }

  void compute(Index stage, Range planes, Range present) {
    for (Index z = planes.begin; z < planes.end; ++z, ++work_) {
      for (const ArrayUse& use : pass_.uses_of(stage)) {
        for (Index read = z - use.down; read <= z + use.up; ++read) {
          ASSERT_TRUE(present.contains(reflected(read)));
          ASSERT_EQ(held_.at(reflected(read))[use.array], expected_[stage][use.array]);
        }
      }
      held_.at(z)[pass_.uses_of(stage).front().array] = stage;
    }
  }

  const RandomPass& pass_;
  std::vector<Triple<Index>> expected_;  ///< Before each stage, and after the last.
  std::map<Index, Triple<Index>> held_;
  double work_ = 0;
};

TEST(Schedule, ComputesEachPlaneOnceFromPlanesThatArePresent) {
  for (unsigned seed = 0; seed < 3000 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const RandomPass pass(dice);
    const Schedule whole = pass.schedule;
    Replay replay(pass);
    replay.follow(whole);
    replay.expect_finished();
  }
}

TEST(Schedule, TheCpuNeedsNothingFromTheGpuWhichThenFillsTheGap) {
  for (unsigned seed = 0; seed < 3000 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const RandomPass pass(dice);
    const Schedule whole = pass.schedule;
    const Index split = split_for_share(whole, dice.real(-0.1, 1.1));
    Schedule above = whole.with(Schedule::Part::above_split, split);
    above.slab = dice.between(1, 9);
    EXPECT_TRUE(above.touched().empty() || above.touched().begin >= split);
    Replay replay(pass);
    replay.follow(above);
    replay.follow(whole.with(Schedule::Part::below_split, split));
    replay.expect_finished();
  }
}

TEST(Schedule, PiecesMakeUpTilesAndFindTheirRoomFree) {
  for (unsigned seed = 0; seed < 3000 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const RandomPass pass(dice);
    Schedule whole = pass.schedule;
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
  std::vector<PassStage> stages;
  for (Index offset = 2; offset < 200; offset += 2) {
    stages.push_back({{offset, offset}, all_planes, 1});
  }
  const Schedule whole{.domain = {0, 1000}, .lean = {{198, 198}, 200, 200}, .stages = stages};
  // Above 700 the stages have 298, 296, ... 102 planes: 200 on average.
  EXPECT_EQ(split_for_share(whole, 0.2), 700);
}

}  // namespace
}  // namespace spillway::test
