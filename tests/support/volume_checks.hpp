#pragma once

#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "core/errors.hpp"
#include "io/volume/open_volume.hpp"

namespace spillway::test {

inline VolumeFile volume_file(const std::filesystem::path& path) {
  VolumeFile request;
  request.file = path;
  return request;
}

inline std::vector<double> read_block(Volume& volume, const Block& block) {
  std::vector<double> values(block.rows() * volume.shape()[0]);
  volume.read(block, values);
  return values;
}

inline std::vector<double> read_whole(const VolumeFile& request) {
  const std::unique_ptr<Volume> volume = open_volume(request).samples;
  return read_block(*volume, {{0, volume->shape()[1]}, {0, volume->shape()[2]}});
}

inline Index pick(std::mt19937& random, Index lowest, Index highest) {
  return std::uniform_int_distribution<Index>(lowest, highest)(random);
}

/// Compares the whole volume, and then random blocks, with `expected(x, y, z)`.
template <class Expected>
void expect_volume(const VolumeFile& request, const Triple<Index>& shape, Expected expected) {
  const std::unique_ptr<Volume> volume = open_volume(request).samples;
  ASSERT_EQ(volume->shape(), shape);
  std::mt19937 random(cell_count(shape));
  const auto some_of = [&random](Index cells) {
    const Index begin = pick(random, 0, cells - 1);
    return Range{begin, pick(random, begin + 1, cells)};
  };
  Block block{{0, shape[1]}, {0, shape[2]}};
  for (int round = 0; round < 5; ++round) {
    std::vector<double> wanted;
    for (Index z = block.z.begin; z < block.z.end; ++z) {
      for (Index y = block.y.begin; y < block.y.end; ++y) {
        for (Index x = 0; x < shape[0]; ++x) {
          wanted.push_back(static_cast<double>(expected(x, y, z)));
        }
      }
    }
    ASSERT_EQ(read_block(*volume, block), wanted);
    block = {some_of(shape[1]), some_of(shape[2])};
  }
}

/// The message with which `action` refuses the file, which must start with the file's path.
template <class Action>
std::string refusal_by(Action action, const VolumeFile& request) {
  try {
    action(request);
  } catch (const InputError& error) {
    EXPECT_THAT(error.what(), testing::StartsWith(request.file.string()));
    return error.what();
  }
  return "accepted";
}

inline void expect_refusal(const VolumeFile& request, const std::string& words) {
  EXPECT_THAT(refusal_by(open_volume, request), testing::HasSubstr(words));
}

inline void expect_refusal(const std::filesystem::path& path, const std::string& words) {
  expect_refusal(volume_file(path), words);
}

/// Cuts the file shorter and shorter, and expects each length to be refused on opening.
inline void expect_every_truncation_refused(const std::filesystem::path& path, Index step = 1) {
  for (auto size = static_cast<Index>(file_size(path)) - 1; size >= 0; size -= step) {
    resize_file(path, size);
    ASSERT_NE(refusal_by(open_volume, volume_file(path)), "accepted") << size << " bytes";
  }
}

}  // namespace spillway::test
