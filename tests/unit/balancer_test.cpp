#include "engine/balancer.hpp"

#include <gtest/gtest.h>

#include "tests/support/dice.hpp"

namespace spillway::test {
namespace {

/// The seconds that kernels, link and CPU would each take for a whole pass alone.
struct Model {
  double kernels;
  double link;
  double cpu;
  double seam = 0;  ///< The part of the link's bytes that any share adds.
  double drag = 0;  ///< A working CPU slows the link by so much.

  double alone() const { return std::max(kernels, link); }

  PassTimes pass(double share) const {
    const double cpu_seconds = cpu * share;
    const double own_kernels = kernels * (1 - share);
    const double own_link = link * (1 - share + (share > 0 ? seam : 0)) + drag * cpu_seconds;
    const double until_seam = std::max(own_kernels, own_link - link * seam);
    const double stall = std::max(cpu_seconds - until_seam, 0.0);
    return {.steps = 100,
            .cost = {std::max(own_kernels, own_link) + stall, own_kernels, own_link},
            .seam = seam,
            .cpu_share = share,
            .cpu_seconds = cpu_seconds,
            .seconds_until_seam = until_seam};
  }

  /// Returns the run's rate over the GPU's alone. The first pass also pays for warming up.
  double gain(int passes, double trial_share, double warm_up = 0.3) const {
    Balancer balancer(trial_share);
    double seconds = 0;
    for (int number = 0; number < passes; ++number) {
      PassTimes times = pass(balancer.share_for(100));
      seconds += times.cost.seconds;
      times.cost.seconds += number == 0 ? warm_up : 0;
      balancer.observe(times);
    }
    return passes * alone() / seconds;
  }
};

TEST(Balancer, AddsMostOfTheCpusRateWhateverItFirstTried) {
  for (const double cpu : {2.0, 10.0, 30.0}) {
    for (const double trial : {0.002, 0.03}) {
      EXPECT_GT((Model{1, 0.5, cpu}.gain(60, trial)), 1 + 0.75 / cpu);
    }
  }
}

TEST(Balancer, SparesALinkThatBindsAllButTheSeam) {
  EXPECT_GT((Model{0.4, 1, 6, 0.04}.gain(60, 0.05)), 1.085);
}

TEST(Balancer, NeverTakesAShareThatTheSeamOutweighs) {
  const Model model{0.4, 1, 30, 0.04};
  Balancer balancer(0.01);
  balancer.observe(model.pass(0.01));
  for (int pass = 1; pass < 32; ++pass) {
    EXPECT_EQ(balancer.share_for(100), 0);
    balancer.observe(model.pass(0));
  }
}

TEST(Balancer, GivesUpWhereTheCpuSlowsTheLinkHoweverColdTheFirstPass) {
  EXPECT_GT((Model{0.4, 1, 10, 0.02, 0.15}.gain(20, 0.03, 5)), 0.99);
}

TEST(Balancer, LosesUnderAPercentOnAnyMachine) {
  for (unsigned seed = 0; seed < 500; ++seed) {
    Dice dice(seed);
    const Model model{1, dice.real(0.2, 5), dice.real(5, 100), dice.real(0, 0.05),
                      dice.real(0, 0.12)};
    const double guess = model.cpu * dice.real(0.5, 2);
    EXPECT_GT(model.gain(30, balanced_share(model.alone(), guess) / 2.5), 0.99) << seed;
  }
}

TEST(Balancer, ComparesOnlyPassesThatOverlapAlike) {
  const Model model{1, 0.5, 10};
  Balancer balancer(0.03);
  int shared = 0;
  for (int number = 0; number < 14; ++number) {
    PassTimes times = model.pass(balancer.share_for(100));
    // The first of each pair does part of the second's work.
    times.kind.began_next = number % 2 == 0;
    times.kind.began_early = !times.kind.began_next;
    times.cost.seconds += times.kind.began_next ? 0.2 : -0.2;
    shared += times.cpu_share > 0 ? 1 : 0;
    balancer.observe(times);
  }
  EXPECT_EQ(shared, 13);
}

TEST(Balancer, LeavesTheSecondPassAndShortOnesToTheGpu) {
  const Model model{1, 0.5, 10};
  Balancer balancer(0.03);
  balancer.observe(model.pass(balancer.share_for(100)));
  EXPECT_EQ(balancer.share_for(100), 0);
  balancer.observe(model.pass(0));
  EXPECT_GT(balancer.share_for(100), 0.07);
  EXPECT_EQ(balancer.share_for(10), 0);
}

}  // namespace
}  // namespace spillway::test
