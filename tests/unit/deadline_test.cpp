#include "run/deadline.hpp"

#include <gtest/gtest.h>

namespace spillway::test {
namespace {

void expect_needs(const Deadline& deadline, Index depth, double bytes, double seconds) {
  EXPECT_TRUE(deadline.allows(seconds + 0.01, depth, bytes));
  EXPECT_FALSE(deadline.allows(seconds - 0.01, depth, bytes));
}

TEST(Deadline, MarginIsATwentiethWithinBounds) {
  expect_needs(Deadline(1), 0, 0, 0.25);
  expect_needs(Deadline(200), 0, 0, 10);
  expect_needs(Deadline(86'400), 0, 0, 60);
}

TEST(Deadline, AllowsForTheSlowestPassAndTheSlowestWrite) {
  Deadline deadline(200);
  deadline.note_pass(10, 8);
  deadline.note_pass(10, 4);
  deadline.note_write(1e9, 3);
  deadline.note_write(1e9, 1);
  expect_needs(deadline, 10, 5e9, 1.25 * 8 + 2 * 15 + 10);
}

TEST(Deadline, DeeperPassTakesLongerAndShallowerNoLess) {
  Deadline deadline(200);
  deadline.note_pass(10, 8);
  expect_needs(deadline, 30, 0, 1.25 * 24 + 10);
  expect_needs(deadline, 1, 0, 1.25 * 8 + 10);
}

}  // namespace
}  // namespace spillway::test
