#include "tests/support/same_bits.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include "engine/threaded_device.hpp"
#include "tests/simulator/simulator.hpp"
#include "tests/support/cuda_test.hpp"

namespace spillway::test {
namespace {

constexpr Triple<Index> small{23, 17, 31};
/// Several of a GPU's x-y tiles each way.
constexpr Triple<Index> wide{290, 37, 31};

RunOnSubject on_simulator(SimulatorOptions options = {}) {
  return [options](const auto& deck, const Overrides& overrides, unsigned seed) mutable {
    options.seed = seed;
    Simulator simulator(options);
    Results results = run_deck(deck, overrides, simulator.machine());
    EXPECT_THAT(simulator.violations(), testing::IsEmpty());
    EXPECT_LE(simulator.peak_device_bytes(), results.gpu_bytes);
    return results;
  };
}

template <class RandomDeck>
class SameBits : public testing::Test {};
TYPED_TEST_SUITE(SameBits, RandomDecks, );

TYPED_TEST(SameBits, Cpu) {
  expect_same_bits<TypeParam>(30, small, {{"run.backend=cpu"}});
}

TYPED_TEST(SameBits, CpuWithThreads) {
  expect_same_bits<TypeParam>(6, {300, 60, 40}, {{"run.backend=cpu"}});
}

TYPED_TEST(SameBits, CpuInBands) {
  // An elastic step leans so far that its bands are wide.
  constexpr unsigned least_cache_bits = std::is_same_v<TypeParam, RandomElastic> ? 21 : 15;
  Index banded = 0;
  const auto in_small_caches = [&](const auto& deck, const Overrides& overrides, unsigned seed) {
    Results results = run_deck(deck, overrides + Overrides{"run.fusion=false"},
                               {.threads = 1 + static_cast<int>(seed % 3),
                                .cache_bytes = 0,
                                .own_cache_bytes = Index{1} << (least_cache_bits + seed % 4)});
    banded += results.plan.cpu_banding.height > 0 ? 1 : 0;
    return results;
  };
  expect_same_bits<TypeParam>(28, {9, 80, 100}, {{"run.backend=cpu"}}, in_small_caches);
  EXPECT_GT(banded, 2);
}

/// Wide and shallow grids, which are mostly swapped, are loaded and read a few rows at a time.
TYPED_TEST(SameBits, Swapped) {
  const TestFolder folder;
  const Overrides files{"run.scratch=" + (folder / "files").string()};
  expect_same_bits<TypeParam>(
      10, {12, 70, 9}, {{"run.memory=device"}, {"run.memory=staged", "run.cpu_share=0.3"}, files},
      on_simulator({.addresses_pinned = false}));
}

TYPED_TEST(SameBits, SimulatedDevice) {
  expect_same_bits<TypeParam>(12, small, {{"run.memory=device"}},
                              on_simulator({.addresses_pinned = false}));
}

TYPED_TEST(SameBits, SimulatedStaged) {
  expect_same_bits<TypeParam>(8, small, at_every_share({"run.memory=staged"}),
                              on_simulator({.addresses_pinned = false}));
}

/// With no room to upload the CPU's temporary arrays ahead, it is copied between the kernels.
TEST(FullBudget, LeavesTheCpuItsShareAndTheBits) {
  const RunOnSubject simulated = on_simulator({.addresses_pinned = false});
  Index squeezed = 0;
  const auto in_least_room = [&](const auto& deck, const Overrides& overrides, unsigned seed) {
    const Index least = simulated(deck, overrides + Overrides{"run.cpu_share=0"}, seed).gpu_bytes;
    const Overrides shared = overrides + Overrides{"run.cpu_share=0.4"};
    squeezed += simulated(deck, shared, seed).gpu_bytes > least ? 1 : 0;
    return simulated(deck, shared + Overrides{fmt::format("run.gpu_memory={} B", least)}, seed);
  };
  expect_same_bits<RandomHeat>(12, {9, 7, 90}, {{"run.memory=staged"}}, in_least_room);
  expect_same_bits<RandomUniformHeat>(12, {9, 7, 160}, {{"run.memory=staged"}}, in_least_room);
  EXPECT_GT(squeezed, 4);
}

/// Grids long enough for a pass to begin in the last tiles of the one before.
template <class RandomDeck>
void expect_overlaps_to_keep_the_bits(const RunOnSubject& run) {
  Index overlaps = 0;
  const Overrides staged{"run.backend=cuda", "run.memory=staged"};
  expect_same_bits<RandomDeck>(16, {9, 7, 160}, {staged, staged + Overrides{"run.cpu_share=0"}},
                               [&](const auto& deck, const Overrides& overrides, unsigned seed) {
                                 Results results = run(deck, overrides, seed);
                                 overlaps += results.performance.engine.overlaps;
                                 return results;
                               });
  EXPECT_GT(overlaps, 5);
}

TYPED_TEST(SameBits, SimulatedOverlappingPasses) {
  expect_overlaps_to_keep_the_bits<TypeParam>(on_simulator({.addresses_pinned = false}));
}

/// Keeps no tiling that was drawn, so that marches are long, and counts the runs that fuse.
template <class RandomDeck>
void expect_fusion_to_keep_the_bits(unsigned cases, const Triple<Index>& largest,
                                    const Overrides& mode) {
  unsigned fused = 0;
  expect_same_bits<RandomDeck>(
      cases, largest, {{}}, [&](const auto& deck, Overrides overrides, unsigned /*seed*/) {
        std::erase_if(overrides, [](const std::string& key) { return key.starts_with("run."); });
        Results results = run_deck(deck, overrides + mode + Overrides{"run.fusion=true"});
        fused += results.fused ? 1 : 0;
        return results;
      });
  EXPECT_GT(fused, cases / 2);
}

using FusedDecks =
    testing::Types<RandomUniformHeat, RandomHeat, RandomCahnHilliard, RandomFusedPde>;

template <class RandomDeck>
class FusedBits : public testing::Test {};
TYPED_TEST_SUITE(FusedBits, FusedDecks, );

TYPED_TEST(FusedBits, CpuOnWidePlanes) {
  expect_fusion_to_keep_the_bits<TypeParam>(8, {1300, 70, 45}, {"run.backend=cpu"});
  expect_fusion_to_keep_the_bits<TypeParam>(4, {20000, 2, 70}, {"run.backend=cpu"});
}

TYPED_TEST(SameBits, InFiles) {
  const TestFolder folder;
  const Overrides files{"run.scratch=" + (folder / "files").string()};
  expect_same_bits<TypeParam>(10, small, {files + Overrides{"run.backend=cpu"}});
  expect_same_bits<TypeParam>(10, {9, 7, 90}, {files}, on_simulator({.addresses_pinned = false}));
  EXPECT_TRUE(std::filesystem::is_empty(folder / "files"));
}

TYPED_TEST(SameBits, SimulatedMapped) {
  expect_same_bits<TypeParam>(4, small, at_every_share({"run.memory=mapped"}), on_simulator());
}

TYPED_TEST(SameBits, SimulatedManaged) {
  expect_same_bits<TypeParam>(6, small, at_every_share({"run.memory=managed"}), on_simulator());
  expect_same_bits<TypeParam>(6, small,
                              {{"run.memory=managed", "run.prefetch=false", "run.cpu_share=0.3"}},
                              on_simulator());
}

/// Arrays of several blocks, which end anywhere in a plane. They are too large for naive loops.
TYPED_TEST(SameBits, SimulatedManagedAcrossBlocks) {
  const auto with_no_faults = [](const auto& deck, const Overrides& overrides, unsigned seed) {
    Simulator simulator({.seed = seed});
    Results results =
        run_deck(deck, seed % 3 == 0 ? overrides : in_least_gpu_memory(deck, overrides),
                 simulator.machine());
    EXPECT_THAT(simulator.violations(), testing::IsEmpty());
    EXPECT_EQ(simulator.take_paging_counts().gpu_faults, 0);
    return results;
  };
  expect_same_bits<TypeParam, false>(
      4, {260, 120, 190},
      {{"run.memory=managed", "run.cpu_share=0"}, {"run.memory=managed", "run.cpu_share=0.3"}},
      with_no_faults);
}

/// Streams as Kokkos has them on a GPU, with the CPU's kernels.
class HostOnThreads final : public ThreadedDevice {
 public:
  HostOnThreads() : ThreadedDevice(true) {}
  ~HostOnThreads() override { stop(); }

  DeviceInfo info() const override { return {.name = "threads", .free_bytes = Index{1} << 30}; }
  Buffer allocate(Space space, Index bytes) override { return HostDevice().allocate(space, bytes); }

  void copy(Stream stream, Direction /*direction*/, std::byte* to, const std::byte* from,
            Index bytes) override {
    post(stream, [=] { std::copy_n(from, bytes, to); });
  }

  void launch(Stream stream, std::unique_ptr<Kernel> kernel,
              std::span<const Access> /*accesses*/) override {
    post(stream,
         [owned = std::shared_ptr<Kernel>(std::move(kernel))] { owned->run_on_host(all_rows); });
  }

  void fail_on(Stream stream) {
    post(stream, [] { throw RunError("a fault"); });
  }

 private:
  void fence(Stream /*stream*/) override {}
};

TYPED_TEST(SameBits, OnThreadedStreams) {
  const Machine machine{
      .find_cuda = [](int) { return FoundDevice{std::make_unique<HostOnThreads>()}; }};
  expect_overlaps_to_keep_the_bits<TypeParam>(
      [&](const auto& deck, const Overrides& overrides, unsigned /*seed*/) {
        return run_deck(deck, overrides, machine);
      });
}

TEST(ThreadedStreams, ReportAFailureAndDropLaterWork) {
  HostOnThreads device;
  std::array<std::byte, 2> bytes{std::byte{1}};
  device.fail_on(Stream::upload);
  device.wait(Stream::download, *device.record(Stream::upload));
  device.copy(Stream::download, Direction::to_host, &bytes[1], bytes.data(), 1);
  EXPECT_THROW(device.synchronize(), RunError);
  EXPECT_EQ(bytes[1], std::byte{});
}

TYPED_TEST(SameBits, Kokkos) {
  if (const FoundDevice found = find_kokkos_device(); !found.device || !suits_kokkos<TypeParam>) {
    GTEST_SKIP() << found.why_not;
  }
  const Overrides kokkos{"run.backend=kokkos"};
  expect_same_bits<TypeParam>(10, {290, 27, 27},
                              {kokkos + Overrides{"run.memory=device"},
                               kokkos + Overrides{"run.memory=staged", "run.cpu_share=0"},
                               kokkos + Overrides{"run.memory=staged", "run.cpu_share=0.4"}});
}

template <class RandomDeck>
class GpuSameBits : public CudaTest {};
TYPED_TEST_SUITE(GpuSameBits, RandomDecks, );

/// Few enough cells for compute-sanitizer's racecheck.
TYPED_TEST(GpuSameBits, Small) {
  expect_same_bits<TypeParam>(8, {150, 12, 6}, {{"run.backend=cuda", "run.memory=device"}});
}

TYPED_TEST(GpuSameBits, Device) {
  expect_same_bits<TypeParam>(60, wide, {{"run.backend=cuda", "run.memory=device"}});
}

TYPED_TEST(GpuSameBits, LongRowsAndColumns) {
  expect_same_bits<TypeParam>(20, {1300, 4, 150}, {{"run.backend=cuda", "run.memory=device"}});
}

TYPED_TEST(GpuSameBits, Staged) {
  expect_same_bits<TypeParam>(24, wide, at_every_share({"run.memory=staged"}));
}

TYPED_TEST(GpuSameBits, OverlappingPasses) {
  expect_overlaps_to_keep_the_bits<TypeParam>(run_on_this_machine);
}

template <class RandomDeck>
class GpuFusedBits : public CudaTest {};
TYPED_TEST_SUITE(GpuFusedBits, FusedDecks, );

/// More tiles than a GPU has multiprocessors, and marches long enough for the kernel's plain loop,
/// with blocks that meet no face, one, or both of an axis.
TYPED_TEST(GpuFusedBits, WidePlanesAndLongMarches) {
  for (const Triple<Index> largest : {Triple<Index>{9000, 70, 45},
                                      {250, 200, 600},
                                      {9000, 2, 600},
                                      {700, 900, 12},
                                      {9, 9, 3000}}) {
    expect_fusion_to_keep_the_bits<TypeParam>(5, largest,
                                              {"run.backend=cuda", "run.memory=device"});
  }
}

/// These grids have too many cells for a thread each.
class GpuCorrectedSweep : public CudaTest {
 protected:
  /// Runs are resident and streamed in turn, with a first slab that is nearly as large.
  void expect_the_bits_of_the_cpu(const Triple<Index>& shape, RandomWave::Plain kind) {
    Dice dice(++seed_);
    const RandomWave random(dice, shape, kind);
    const std::string slab = "run.slab=" + std::to_string(ceil_div(shape[2] * 7, 8));
    const Overrides mode = seed_ % 2 == 0
                               ? Overrides{"run.memory=staged", slab, "run.steps_per_pass=2"}
                               : Overrides{"run.memory=device"};
    EXPECT_EQ(differences(run_deck(random.deck(), {"run.backend=cpu"}),
                          run_deck(random.deck(), mode + Overrides{"run.backend=cuda"})),
              "")
        << seed_;
  }

 private:
  unsigned seed_ = 0;
};

TEST_F(GpuCorrectedSweep, KeepsTheBitsWithEveryFaceInOneKernel) {
  for (const int order : {2, 4, 8}) {
    for (const char* precision : {"float32", "float64"}) {
      expect_the_bits_of_the_cpu({129 + order / 2, 70, 90}, {order, precision});
      expect_the_bits_of_the_cpu({1100 + order / 2, 1, 700}, {order, precision});
    }
  }
}

TEST_F(GpuCorrectedSweep, KeepsTheBitsOfThinGrids) {
  for (const Triple<Index> shape :
       {Triple<Index>{3, 500, 500}, {500, 5, 300}, {100, 400, 20}, {600000, 1, 1}}) {
    expect_the_bits_of_the_cpu(shape, {8, "float32"});
    expect_the_bits_of_the_cpu(shape, {4, "float64"});
  }
}

TEST_F(GpuCorrectedSweep, KeepsTheBitsOfALargeWave) {
  for (const Triple<Index> shape : {Triple<Index>{293, 120, 150}, {2300, 1, 2300}}) {
    expect_the_bits_of_the_cpu(shape, {8, "float32"});
    expect_the_bits_of_the_cpu(shape, {8, "float32"});
    expect_the_bits_of_the_cpu(shape, {4, "float64"});
  }
}

TYPED_TEST(GpuSameBits, InFiles) {
  const TestFolder folder;
  expect_same_bits<TypeParam>(12, {150, 20, 90},
                              {{"run.backend=cuda", "run.scratch=" + (folder / "files").string()}});
}

TYPED_TEST(GpuSameBits, Mapped) {
  if (!this->gpu.addresses_pinned) {
    GTEST_SKIP() << this->gpu.name << " cannot work in host memory";
  }
  expect_same_bits<TypeParam>(12, wide, at_every_share({"run.memory=mapped"}));
}

/// Planes then straddle the edges between pieces, as they do in a grid of many GiB.
TYPED_TEST(GpuSameBits, PinnedInSmallPieces) {
  const Index piece_bytes = 3 * sysconf(_SC_PAGESIZE);
  const Machine machine{.find_cuda = [=](int turn) { return find_cuda_device(turn, piece_bytes); }};
  std::vector<Overrides> modes{{"run.backend=cuda", "run.memory=staged", "run.cpu_share=0"},
                               {"run.backend=cuda", "run.memory=staged", "run.cpu_share=0.3"}};
  if (this->gpu.addresses_pinned) {
    modes.push_back({"run.backend=cuda", "run.memory=mapped"});
  }
  expect_same_bits<TypeParam>(4, {150, 20, 60}, modes,
                              [&](const auto& deck, const Overrides& overrides, unsigned /*seed*/) {
                                return run_deck(deck, overrides, machine);
                              });
}

/// The simulator must notice each of the driver loop's event waits going missing.
class MissingWait : public testing::TestWithParam<Stream> {};

TEST_P(MissingWait, IsARaceAndSpoilsTheResult) {
  const TestFolder folder;
  const auto deck = folder.write("deck.toml", R"-(
    grid = { shape = [9, 7, 60], spacing = 1 }
    heat = { conductivity = 1, heat_capacity = 1, initial = "sin(x * y * z)" }
    time.steps = 8
    run = { memory = "staged", cpu_share = 0, slab = 3, steps_per_pass = 4 })-");
  Simulator sound({});
  const Results expected = run_deck(deck, {}, sound.machine());
  ASSERT_THAT(sound.violations(), testing::IsEmpty());

  int spoilt = 0;
  for (unsigned seed = 0; seed < 8; ++seed) {
    Simulator forgetful({.seed = seed, .forgetful_stream = GetParam()});
    try {
      spoilt += differences(expected, run_deck(deck, {}, forgetful.machine())).empty() ? 0 : 1;
    } catch (const RunError&) {
      ++spoilt;  // It read the NaNs that new memory holds.
    }
    EXPECT_THAT(forgetful.violations(), testing::Contains("race"));
  }
  EXPECT_GT(spoilt, 0);
}

INSTANTIATE_TEST_SUITE_P(OnEachStream, MissingWait,
                         testing::Values(Stream::upload, Stream::compute, Stream::download),
                         [](const auto& stream) { return std::to_string(stream.index); });

}  // namespace
}  // namespace spillway::test
