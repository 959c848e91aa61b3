#include <iostream>

#include "tests/support/cuda_test.hpp"
#include "tests/support/far_corner.hpp"
#include "tests/support/same_bits.hpp"

namespace spillway::test {
namespace {

class Managed : public CudaTest {
 protected:
  void SetUp() override {
    CudaTest::SetUp();
    if (IsSkipped()) {
      return;
    }
    if (!gpu.concurrent_managed) {
      GTEST_SKIP() << "this build or this GPU has no concurrent managed memory";
    }
    std::cout << "Managed memory can stall or hang a GPU for everyone who shares it.\n";
  }
};

void expect_same_bits_when_managed(const std::string& prefetch) {
  const std::vector<Overrides> modes =
      at_every_share({"run.memory=managed", "run.prefetch=" + prefetch});
  const auto migrating = [](const auto& deck, const Overrides& overrides, unsigned seed) {
    return run_deck(deck, seed % 3 == 0 ? overrides : in_least_gpu_memory(deck, overrides));
  };
  [&]<class... RandomDeck>(testing::Types<RandomDeck...>) {
    (expect_same_bits<RandomDeck>(9, {290, 120, 190}, modes, migrating), ...);
  }(RandomDecks{});
}

TEST_F(Managed, SameBitsWithPrefetching) {
  expect_same_bits_when_managed("true");
}

TEST_F(Managed, SameBitsByPageFaults) {
  expect_same_bits_when_managed("false");
}

/// Fills the card and half as much again, which can stall it for everyone who shares it.
TEST_F(Managed, DISABLED_Oversubscribed) {
  const Index planes = gpu.free_bytes.value() * 3 / 2 / (gib / 64);
  for (const std::string prefetch : {"true", "false"}) {
    expect_right_far_corner(planes,
                            {"run.backend=cuda", "run.memory=managed", "run.prefetch=" + prefetch});
  }
}

}  // namespace
}  // namespace spillway::test
