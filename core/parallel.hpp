#pragma once

#include <atomic>
#include <cstring>
#include <span>

#include <omp.h>

#include "core/range.hpp"

namespace spillway {

/// Work on fewer cells does not repay waking threads.
inline constexpr Index cells_worth_threads = Index{1} << 15;

/// A thread of a team does all its work by itself.
inline Index threads_at_hand() {
  return omp_in_parallel() != 0 ? 1 : omp_get_max_threads();
}

/// Calls `work(item)` for items 0 to `count`, which together touch about `cells` cells, on
/// OpenMP threads if that repays waking them. `work` must not throw.
template <class Work>
void parallel_for(Index count, Index cells, const Work& work) {
  if (count < 2 || cells < cells_worth_threads || threads_at_hand() == 1) {
    for (Index item = 0; item < count; ++item) {
      work(item);
    }
    return;
  }
  // Cores differ in speed, above all shared ones, so large work is handed out in many turns.
  constexpr Index cells_in_turn = Index{1} << 18;
  const Index threads = threads_at_hand();
  const Index turns =
      std::min(count, threads * std::clamp<Index>(cells / threads / cells_in_turn, 1, 16));
  std::atomic<Index> later_turns = 0;
#pragma omp parallel
  for (Index turn = omp_get_thread_num(); turn < turns;
       turn = omp_get_num_threads() + later_turns++) {
    const Range items = Portion{static_cast<int>(turn), static_cast<int>(turns)}.of(count);
    for (Index item = items.begin; item < items.end; ++item) {
      work(item);
    }
  }
}

inline void parallel_copy(std::span<const std::byte> from, std::byte* to) {
  constexpr Index piece = Index{1} << 20;
  const Index bytes = std::ssize(from);
  parallel_for(ceil_div(bytes, piece), bytes, [&](Index i) {
    std::memcpy(to + i * piece, &from[i * piece], std::min(piece, bytes - i * piece));
  });
}

}  // namespace spillway
