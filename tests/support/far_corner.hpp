#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "engine/host_memory.hpp"
#include "tests/support/deck_run.hpp"

namespace spillway::test {

inline constexpr Index gib = Index{1} << 30;

/// In four steps, the last cells of a large grid hear nothing from beyond 16 cells away. So they
/// must match those of a small grid that has the same far corner.
inline void expect_right_far_corner(Index planes, const Overrides& settings) {
  if (available_host_memory().bytes < planes * (gib / 64) + 3 * gib) {
    GTEST_SKIP() << "too little host memory";
  }
  const TestFolder folder;
  const auto deck = folder.write("deck.toml", R"-(
    grid.spacing = 1
    heat = { conductivity = 1, heat_capacity = 1, initial = "sin(0.7 * x + 0.3 * z)" }
    boundary.y_max = { type = "fixed", value = 2 }
    boundary.z_max = { type = "flux", value = -1 }
    time.steps = 4)-");
  const auto corner = [&](Index side, Index depth) {
    return Overrides{fmt::format("grid.shape=[{0},{0},{1}]", side, depth),
                     fmt::format("grid.origin=[{0},{0},{1}]", -side, -depth),
                     fmt::format("output.crop={{x=[{0},{1}],y=[{0},{1}],z=[{2},{3}]}}", side - 8,
                                 side, depth - 8, depth),
                     "receivers.positions=[[-2.5,-1.25,-1.75]]"};
  };
  const Results expected = run_deck(deck, corner(16, 16) + Overrides{"run.backend=cpu"});
  const Results large = run_deck(deck, corner(2048, planes) + settings);
  EXPECT_EQ(large.datasets, expected.datasets);
}

}  // namespace spillway::test
