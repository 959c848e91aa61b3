#include "engine/pinned_pieces.hpp"

#include <vector>

#include <gtest/gtest.h>

#include "tests/support/dice.hpp"

namespace spillway::test {
namespace {

TEST(PinnedPieces, CoverACopyAndCutItOnlyAtEdges) {
  Dice dice(3);
  const std::vector<std::byte> memory(4000);
  for (int round = 0; round < 500; ++round) {
    const Index piece = dice.between(1, 300);
    const std::byte* to = &memory[dice.between(0, 999)];
    const std::byte* from = &memory[dice.between(2000, 2999)];
    const auto piece_of = [piece](const std::byte* address) {
      return reinterpret_cast<std::uintptr_t>(address) / static_cast<std::uintptr_t>(piece);
    };
    const Index bytes = dice.between(0, 1000);
    Index done = 0;
    for_each_piece(to, from, bytes, piece, [&](Index offset, Index part) {
      EXPECT_EQ(offset, done);
      done += part;
      EXPECT_EQ(piece_of(to + offset), piece_of(to + done - 1));
      EXPECT_EQ(piece_of(from + offset), piece_of(from + done - 1));
      EXPECT_TRUE(done == bytes || piece_of(to + done) != piece_of(to + offset) ||
                  piece_of(from + done) != piece_of(from + offset));
    });
    EXPECT_EQ(done, bytes);
  }
}

}  // namespace
}  // namespace spillway::test
