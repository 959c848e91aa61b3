#include <bit>
#include <numeric>

#include "tests/support/dice.hpp"
#include "tests/support/test_folder.hpp"
#include "tests/support/volume_checks.hpp"

namespace spillway::test {
namespace {

using testing::ElementsAre;

/// Small enough for every format, and different for neighbours along each axis.
Index value_at(Index trace, Index sample) {
  return (7 * trace + 3 * sample) % 127;
}

/// Builds a file byte by byte from the standard's tables.
struct SegyFile {
  std::vector<std::pair<Index, Index>> lines;  ///< Inline and crossline of each trace.
  Index samples = 3;
  int format = 5;
  bool big_endian = true;
  Index text_headers = 0;

  bool is_signed() const { return format < 10; }
  Index value(Index trace, Index sample) const {
    return value_at(trace, sample) + (is_signed() ? -60 : 128);
  }

  std::string word(Index number, int bytes) const {
    std::string text;
    for (int byte = 0; byte < bytes; ++byte) {
      text += static_cast<char>(number >> (8 * (big_endian ? bytes - 1 - byte : byte)));
    }
    return text;
  }

  std::string encode(Index number) const {
    const Index size = std::abs(number);
    switch (format) {
      case 1:  // A sign, a power of 16 biased by 64, and a fraction of 24 bits.
        return word(Index{number < 0} << 31 | (size == 0   ? 0
                                               : size < 16 ? 65 << 24 | size << 20
                                                           : 66 << 24 | size << 16),
                    4);
      case 5:
        return word(std::bit_cast<std::uint32_t>(static_cast<float>(number)), 4);
      case 6:
        return word(std::bit_cast<Index>(static_cast<double>(number)), 8);
      case 8:
      case 16:
        return word(number, 1);
      case 3:
      case 11:
        return word(number, 2);
      default:
        return word(number, format == 9 || format == 12 ? 8 : 4);
    }
  }

  std::string trace_header(Index trace) const {
    return std::string(240, '\0').replace(
        188, 8, word(lines[trace].first, 4) + word(lines[trace].second, 4));
  }

  std::string file_header() const {
    std::string file(3600 + 3200 * std::max<Index>(text_headers, 0), '\0');
    file.replace(3220, 2, word(samples, 2));
    file.replace(3224, 2, word(format, 2));
    return file.replace(3504, 2, word(text_headers, 2));
  }

  std::string bytes() const {
    std::string file = file_header();
    for (Index trace = 0; trace < std::ssize(lines); ++trace) {
      file += trace_header(trace);
      for (Index sample = 0; sample < samples; ++sample) {
        file += encode(value(trace, sample));
      }
    }
    return file;
  }
};

SegyFile survey_of(Index in_lines, Index cross_lines) {
  SegyFile file;
  for (Index trace = 0; trace < in_lines * cross_lines; ++trace) {
    file.lines.emplace_back(1 + trace / cross_lines, 20 + trace % cross_lines);
  }
  return file;
}

class SegyVolume : public testing::Test {
 protected:
  VolumeFile saved(const SegyFile& file) const {
    return volume_file(folder.write("model.SeGy", file.bytes()));
  }

  TestFolder folder;
};

TEST_F(SegyVolume, ReadsEveryFormatSortingAndByteOrder) {
  Dice dice(1);
  for (int round = 0; round < 150; ++round) {
    SegyFile file{{},
                  dice.between(1, 9),
                  dice.pick({1, 2, 3, 5, 6, 8, 9, 10, 11, 12, 16}),
                  dice.one_in(2),
                  dice.between(0, 2)};
    const Index nx = dice.between(2, 5);
    const Index ny = dice.between(2, 5);
    const Index x_step = dice.pick({1, 4, -1, -2});
    const Index y_step = dice.pick({1, 3, -1, -5});
    const bool by_inline = dice.one_in(2);
    const auto trace_at = [&](Index x, Index y) { return by_inline ? y * nx + x : x * ny + y; };
    file.lines.resize(nx * ny);
    for (Index i = 0; i < nx * ny; ++i) {
      file.lines[trace_at(i % nx, i / nx)] = {3 + i / nx * y_step, 70'000 + i % nx * x_step};
    }
    expect_volume(saved(file), {nx, ny, file.samples},
                  [&](Index x, Index y, Index z) { return file.value(trace_at(x, y), z); });
  }
}

TEST_F(SegyVolume, ReadsLinesAsSections) {
  const SegyFile unnumbered{{{0, 0}, {0, 0}, {0, 0}, {0, 0}}};
  const SegyFile oblique{{{1, 1}, {1, 2}, {2, 2}, {2, 3}, {3, 3}, {3, 4}}};
  const SegyFile long_traces{{{0, 0}, {0, 0}}, 60'000};
  for (const SegyFile& file :
       {unnumbered, oblique, long_traces, survey_of(1, 1), survey_of(1, 6), survey_of(6, 1)}) {
    expect_volume(saved(file), {std::ssize(file.lines), 1, file.samples},
                  [&](Index x, Index, Index z) { return file.value(x, z); });
  }
}

TEST_F(SegyVolume, ReadsAFileLargerThanItHolds) {
  SegyFile file = survey_of(40, 30);
  file.samples = 60'000;  // 275 MiB, nearly all of it holes.
  const std::filesystem::path path = folder / "large.sgy";
  {
    std::ofstream out(path, std::ios::binary);
    out << file.file_header();
    for (Index trace = 0; trace < 1200; ++trace) {
      const Index start = 3600 + trace * (240 + 4 * file.samples);
      out.seekp(start) << file.trace_header(trace);
      for (const Index z : {0, 59'999}) {
        out.seekp(start + 240 + 4 * z) << file.encode(trace + z);
      }
    }
  }
  const std::unique_ptr<Volume> volume = open_volume(volume_file(path)).samples;
  for (const Index z : {0, 59'999}) {
    std::vector<double> wanted(60);
    std::iota(wanted.begin(), wanted.end(), 38 * 30 + z);
    EXPECT_EQ(read_block(*volume, {{38, 40}, {z, z + 1}}), wanted);
  }
}

TEST_F(SegyVolume, RefusesSurveysThatAreNotFullLattices) {
  for (Index gap = 0; gap < 12; ++gap) {
    SegyFile file = survey_of(3, 4);
    file.lines.erase(file.lines.begin() + gap);
    expect_refusal(saved(file), "3 inlines and 4 crosslines with 1 of its 12 traces missing");
  }
  SegyFile file = survey_of(4, 3);
  file.lines.erase(file.lines.begin() + 3, file.lines.begin() + 6);
  expect_refusal(saved(file), "missing lines");
  std::swap(file.lines[0], file.lines[4]);
  expect_refusal(saved(file), "unsorted");
  file.lines.push_back(file.lines[0]);
  expect_refusal(saved(file), "several traces at one place");
}

TEST_F(SegyVolume, RefusesWhatItCannotRead) {
  expect_every_truncation_refused(saved(survey_of(1, 1)).file, 7);
  expect_refusal(folder.write("cut.sgy", survey_of(2, 2).bytes().substr(0, 4500)), "truncated");
  expect_refusal(folder.write("words.sgy", std::string(5000, 'a')), "not a SEG-Y file");
  expect_refusal(saved({{{0, 0}}, 3, 4}), "sample format 4");
  expect_refusal(saved({{{0, 0}}, 0}), "how many samples");
  expect_refusal(saved({{{0, 0}}, 3, 5, true, -1}), "extended text headers");
  VolumeFile request = saved(survey_of(1, 1));
  request.order = "zyx";
  expect_refusal(request, "does not apply to a SEG-Y file");
}

TEST_F(SegyVolume, ReadsOrRefusesDamagedHeaders) {
  Dice dice(2);
  for (int round = 0; round < 300; ++round) {
    std::string bytes = survey_of(3, 2).bytes();
    for (int change = 0; change < 3; ++change) {
      bytes[dice.pick({3220, 3224, 3268, 3500, 3504, 3714, 3790}) + dice.between(0, 1)] =
          static_cast<char>(dice.pick({0, 1, 2, 3, 8, 128, 255}));
    }
    refusal_by(read_whole, volume_file(folder.write("damaged.sgy", bytes)));
  }
}

TEST_F(SegyVolume, GivesThePublishedValues) {
  const char* data = std::getenv("SPILLWAY_DATA");
  const std::filesystem::path files = std::filesystem::path(data == nullptr ? "" : data) / "segy";
  if (!is_directory(files)) {
    GTEST_SKIP() << "SPILLWAY_DATA does not name the public data";
  }
  const auto values_of = [&](const char* name, const Triple<Index>& shape, double sum) {
    EXPECT_EQ(open_volume(volume_file(files / name)).samples->shape(), shape) << name;
    std::vector<double> values = read_whole(volume_file(files / name));
    EXPECT_NEAR(std::accumulate(values.begin(), values.end(), 0.0), sum, 1e-5) << name;
    return values;
  };
  for (const char* name : {"small.sgy", "small-lsb.sgy"}) {
    EXPECT_NEAR(values_of(name, {5, 5, 50}, 4025.30585)[2], 1.22, 1e-6);
  }
  for (const char* name : {"f3.sgy", "f3-lsb.sgy", "Format5msb.sgy"}) {
    const std::vector<double> values = values_of(name, {18, 23, 75}, 780'251);
    const auto [least, most] = std::minmax_element(values.begin(), values.end());
    EXPECT_THAT((std::array{*least, *most}), ElementsAre(-10'239, 10'827));
  }
  // These sums are segyio 1.9's.
  values_of("multi-text.sgy", {1, 1, 1}, 0);
  values_of("shot-gather.sgy", {61, 1, 25}, 8987.499733);
  values_of("long.sgy", {3, 1, 60'000}, 67'544.904474);
}

}  // namespace
}  // namespace spillway::test
