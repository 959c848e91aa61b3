#pragma once

#include <cstddef>
#include <cstdint>

#include "core/range.hpp"

/// NVIDIA's driver keeps 16 bytes for each pinned page in one allocation, which Linux limits to
/// 2 GiB, so it cannot pin 512 GiB in one call. And no copy may span two calls' memory. Pieces
/// begin at multiples of their size, so a copy finds their edges from its addresses alone.
namespace spillway {

inline constexpr Index pinned_piece_bytes = Index{16} << 30;

/// Calls `visit(offset, bytes)` for each stretch of so many `bytes` that lies within one piece at
/// `first` and within one at `second`.
template <class Visit>
void for_each_piece(const std::byte* first, const std::byte* second, Index bytes, Index piece_bytes,
                    const Visit& visit) {
  const auto left_in_piece = [piece_bytes](const std::byte* address) {
    return piece_bytes - static_cast<Index>(reinterpret_cast<std::uintptr_t>(address) %
                                            static_cast<std::uintptr_t>(piece_bytes));
  };
  for (Index done = 0; done < bytes;) {
    const Index stretch =
        std::min({bytes - done, left_in_piece(first + done), left_in_piece(second + done)});
    visit(done, stretch);
    done += stretch;
  }
}

}  // namespace spillway
