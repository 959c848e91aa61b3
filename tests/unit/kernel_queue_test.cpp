#include "engine/kernel_queue.hpp"

#include <gtest/gtest.h>

#include "engine/host_device.hpp"
#include "solvers/wave/face_correction.hpp"

namespace spillway::test {
namespace {

/// It runs nothing, so operations need no real arguments.
class LaunchCounter final : public HostDevice {
 public:
  void launch(Stream /*stream*/, std::unique_ptr<Kernel> /*kernel*/,
              std::span<const Access> /*accesses*/) override {
    ++launches;
  }

  int launches = 0;
};

/// Probes read one array, a step then takes array 0 to array 1, and sources add to one array.
int launches_of_a_step(ArrayId probed, ArrayId forced, Index side = 4) {
  constexpr Range planes{0, 4};
  std::array<std::byte, 2 * planes.size()> memory{};
  const auto array_at = [&](Index first) {
    return ArrayView{{&memory[first], 1, 0, static_cast<int>(planes.size())}, planes};
  };
  const Workspace workspace{{array_at(0), array_at(planes.size())}};
  LaunchCounter device;
  KernelQueue queue(device, workspace);
  using Step = wave::PlainStep<float, 1>;
  using Sources = propagation::Inject<float>;

  const std::array probing{ArrayUse{probed}};
  queue.begin_stage(probing, planes);
  queue.launch_aside(Step::Aside{{.count = 1}});

  const std::array stepping{ArrayUse{0}, ArrayUse{1, true}};
  queue.begin_stage(stepping, planes);
  queue.launch_open<Sources>(
      Step{{.edges = {layout_of({side, side, planes.size()}, false)}, .planes = planes}});

  const std::array forcing{ArrayUse{forced, true}};
  const int group_start = 0;
  queue.begin_stage(forcing, planes);
  queue.launch(Sources{.count = 1, .planes = planes, .group_starts = &group_start});
  queue.flush();
  return device.launches;
}

TEST(KernelQueue, JoinsProbesAStepAndItsSources) {
  EXPECT_EQ(launches_of_a_step(0, 1), 1);
}

TEST(KernelQueue, KeepsProbesApartFromWhatOverwritesTheirField) {
  EXPECT_EQ(launches_of_a_step(1, 1), 2);
  EXPECT_EQ(launches_of_a_step(0, 0), 2);
}

TEST(KernelQueue, LaunchesProbesThatALargeStepDoesNotTake) {
  EXPECT_EQ(launches_of_a_step(0, 1, 1024), 2);
}

}  // namespace
}  // namespace spillway::test
