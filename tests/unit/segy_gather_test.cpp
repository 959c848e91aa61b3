#include <cmath>
#include <csignal>

#include <sys/resource.h>

#include "io/segy/gather.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/stored_traces.hpp"
#include "tests/support/volume_checks.hpp"

namespace spillway::test {
namespace {

constexpr Triple<double> origin{};

using testing::HasSubstr;
using testing::ThrowsMessage;

double pressure(Index receiver, Index sample) {
  return 0.25 * static_cast<double>(sample - 3 * receiver);
}

class SegyGather : public testing::Test {
 protected:
  void write(const GatherGeometry& geometry) {
    const StoredTraces traces(std::ssize(geometry.receivers), geometry.samples, pressure);
    write_segy_gather(path, geometry, traces.dataset());
    bytes.resize(file_size(path));
    std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  }

  /// The signed, big-endian number in bytes `first` to `last`, counted from 1 as the standard does.
  Index field(Index first, Index last) const {
    Index number = (bytes[first - 1] & 0x80) != 0 ? -1 : 0;
    for (Index byte = first; byte <= last; ++byte) {
      number = number * 256 + static_cast<unsigned char>(bytes[byte - 1]);
    }
    return number;
  }

  void expect_metres(Index at, Index scalar_at, double metres) const {
    const auto scalar = static_cast<double>(field(scalar_at, scalar_at + 1));
    const double unit = scalar < 0 ? -1 / scalar : scalar;
    EXPECT_NEAR(static_cast<double>(field(at, at + 3)) * unit, metres, 0.501 * unit) << at;
  }

  TestFolder folder;
  std::filesystem::path path = folder / "shot.sgy";
  std::string bytes;
};

TEST_F(SegyGather, HoldsTheTracesAndTheirGeometry) {
  Dice dice(3);
  for (int round = 0; round < 20; ++round) {
    const double size = dice.pick({0.1, 5e3, 7e6, 5e8});
    const auto place = [&] {
      return Triple<double>{dice.real(-size, size), dice.real(-size, size), dice.real(-50, 9000)};
    };
    const Index microseconds = dice.between(1, max_segy_microseconds);
    GatherGeometry geometry{{place()},
                            std::vector<Triple<double>>(dice.between(1, 6)),
                            round == 0 ? max_segy_samples : dice.between(1, 40),
                            static_cast<double>(microseconds) * 1e-6};
    std::generate(geometry.receivers.begin(), geometry.receivers.end(), place);
    write(geometry);

    EXPECT_EQ(bytes.size(), segy_bytes(geometry));
    EXPECT_EQ(bytes.substr(0, 3), "\xC3\x40\xF1");  // "C 1" in EBCDIC
    EXPECT_EQ(field(3217, 3218), microseconds);
    EXPECT_EQ(field(3225, 3226), 5);
    EXPECT_EQ(field(3255, 3256), 1);
    EXPECT_EQ(field(3501, 3502), 0x0100);
    for (Index i = 0; i < std::ssize(geometry.receivers); ++i) {
      const Index at = 3600 + i * (240 + 4 * geometry.samples);
      const Triple<double>& source = geometry.sources.front();
      const Triple<double>& group = geometry.receivers[i];
      EXPECT_EQ(field(at + 1, at + 4), i + 1);
      EXPECT_EQ(field(at + 115, at + 116), geometry.samples);
      EXPECT_EQ(field(at + 117, at + 118), microseconds);
      const double east = group[0] - source[0];
      EXPECT_EQ(field(at + 37, at + 40),
                std::llround(std::copysign(std::hypot(east, group[1] - source[1]), east)));
      expect_metres(at + 41, at + 69, -group[2]);
      expect_metres(at + 49, at + 69, source[2]);
      for (const int axis : {0, 1}) {
        expect_metres(at + 73 + 4 * axis, at + 71, source[axis]);
        expect_metres(at + 81 + 4 * axis, at + 71, group[axis]);
      }
    }
    expect_volume(volume_file(path), {std::ssize(geometry.receivers), 1, geometry.samples},
                  [](Index x, Index, Index z) { return pressure(x, z); });
  }
}

TEST_F(SegyGather, ChoosesTheFinestScalarThatFits) {
  for (const auto& [y, scalar] : std::vector<std::pair<double, Index>>{
           {214'748, -10'000}, {214'749, -1000}, {-6.7e6, -100}, {2e9, 1}}) {
    write({{Triple<double>{0, 0, 5}}, {{0, y, 5}}, 1, 1e-3});
    EXPECT_EQ(field(3671, 3672), scalar);
    EXPECT_EQ(field(3669, 3670), -10'000);
  }
}

TEST_F(SegyGather, RefusesWhatTheHeadersCannotHold) {
  const auto expect_refused = [](const GatherGeometry& geometry, const char* words) {
    EXPECT_THAT([&] { check_segy_can_hold(geometry); },
                ThrowsMessage<InputError>(HasSubstr(words)));
  };
  expect_refused({{origin}, {{1, 2, 3}}, 10, 2.5e-6}, "whole number of microseconds, not 2.5");
  expect_refused({{origin}, {{1, 2, 3}}, 10, 2e-8}, "whole number of microseconds");
  expect_refused({{origin}, {{1, 2, 3}}, 10, 0.032768}, "at most 32767 microseconds");
  expect_refused({{origin}, {{1, 2, 3}}, 32'768, 1e-3}, "at most 32767 samples");
  expect_refused({{origin}, {{1, 2, 3e9}}, 10, 1e-3}, "coordinates");
  expect_refused({{Triple<double>{-2e9, 0, 0}}, {{2e9, 0, 0}}, 10, 1e-3}, "offsets");
  expect_refused({{origin}, {}, 10, 1e-3}, "empty record");
}

TEST_F(SegyGather, CountsBytesBeyond32Bits) {
  EXPECT_EQ(segy_bytes({{}, std::vector<Triple<double>>(100'000), 50'000, 1e-3}), 20'024'003'600.0);
}

TEST_F(SegyGather, LeavesNoFileWhereTheDiskFills) {
  const GatherGeometry geometry{{origin}, {{1, 2, 3}, {4, 5, 6}}, 100, 1e-3};
  const StoredTraces traces(2, 100, pressure);
  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
  for (const rlim_t room : {100, 4000, 4879}) {
    const auto usual_handler = std::signal(SIGXFSZ, SIG_IGN);
    const rlimit tight{room, usual.rlim_max};
    ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &tight), 0);
    EXPECT_THAT([&] { write_segy_gather(path, geometry, traces.dataset()); },
                ThrowsMessage<RunError>(HasSubstr("File too large")));
    ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &usual), 0);
    ASSERT_NE(std::signal(SIGXFSZ, usual_handler), SIG_ERR);
    EXPECT_TRUE(is_empty(path.parent_path()));
  }
  EXPECT_THROW(write_segy_gather(folder / "no/shot.sgy", geometry, traces.dataset()), RunError);
}

}  // namespace
}  // namespace spillway::test
