#include <gmock/gmock.h>

#include "tests/simulator/simulator.hpp"
#include "tests/support/cuda_test.hpp"
#include "tests/support/same_bits.hpp"

namespace spillway::test {
namespace {

/// Takes each random deck to its end in many runs, each in a mode and tiling of its own.
template <class RandomDeck>
void expect_same_bits_in_pieces(unsigned cases, const std::vector<Overrides>& modes,
                                bool simulated) {
  Index stops = 0;
  // Short decks often end in one pass, so it may take more of them to stop often enough.
  for (unsigned seed = 0; seed < cases || (stops <= cases / 2 && seed < 2 * cases); ++seed) {
    Dice dice(seed);
    const RandomDeck random(dice, random_shape(dice, {23, 17, 31}));
    const Overrides output =
        dice.one_in(2) ? Overrides{"output.stride=[3,4,2]", "output.every=3"} : Overrides{};
    const Supervision supervision{
        .succession = {.resume = true},
        .stop_request = [&] { return dice.one_in(2) ? std::optional("a test") : std::nullopt; },
        .warn =
            [](const std::string& message) {
              EXPECT_THAT(message,
                          testing::HasSubstr("throats"));  // Random voxels have narrow ones.
            }};
    const TestFolder folder;
    const auto run_piece = [&] {
      const Overrides settings =
          output + modes[dice.between(0, std::ssize(modes) - 1)] + random_tiling(dice);
      Simulator simulator({.seed = seed});
      Results results = run_deck_into(folder / "out", random.deck(), settings,
                                      simulated ? simulator.machine() : Machine{}, supervision);
      EXPECT_THAT(simulator.violations(), testing::IsEmpty());
      return results;
    };
    Results last = run_piece();
    for (; last.status == Status::stopped; ++stops) {
      last = run_piece();
    }
    ASSERT_EQ(differences(run_deck(random.deck(), output + Overrides{"run.backend=cpu"}), last), "")
        << "seed " << seed;
  }
  EXPECT_GT(stops, cases / 2);
}

const std::vector<Overrides> unmanaged_modes{{"run.backend=cpu"},
                                             {"run.backend=cuda", "run.memory=device"},
                                             {"run.memory=staged", "run.cpu_share=0"},
                                             {"run.memory=staged", "run.cpu_share=0.4"}};

template <class RandomDeck>
class Resume : public testing::Test {};
TYPED_TEST_SUITE(Resume, RandomDecks, );

TYPED_TEST(Resume, AcrossSimulatedMemoryModes) {
  std::vector<Overrides> modes = unmanaged_modes;
  modes.push_back({"run.memory=mapped", "run.cpu_share=0.2"});
  modes.push_back({"run.memory=managed", "run.cpu_share=0.2"});
  expect_same_bits_in_pieces<TypeParam>(cases_of<TypeParam>(18), modes, true);
}

TYPED_TEST(Resume, BetweenKokkosAndTheCpu) {
  if (const FoundDevice found = find_kokkos_device(); !found.device || !suits_kokkos<TypeParam>) {
    GTEST_SKIP() << found.why_not;
  }
  const Overrides kokkos{"run.backend=kokkos", "run.gpu_memory=256MiB"};
  expect_same_bits_in_pieces<TypeParam>(14,
                                        {{"run.backend=cpu"},
                                         kokkos + Overrides{"run.memory=device"},
                                         kokkos + Overrides{"run.memory=staged"}},
                                        false);
}

template <class RandomDeck>
class GpuResume : public CudaTest {};
TYPED_TEST_SUITE(GpuResume, RandomDecks, );

TYPED_TEST(GpuResume, AcrossMemoryModes) {
  expect_same_bits_in_pieces<TypeParam>(20, unmanaged_modes, false);
}

}  // namespace
}  // namespace spillway::test
