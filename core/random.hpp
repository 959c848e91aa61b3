#pragma once

#include <cstdint>

// SplitMix64 (Steele, Lea and Flood, 2014). Decks' results depend on it to the last bit.
namespace spillway {

/// What the generator's state grows by for each number.
inline constexpr std::uint64_t random_step = 0x9E3779B97F4A7C15;

/// The generator's output for a state.
constexpr std::uint64_t random_bits(std::uint64_t state) {
  state = (state ^ (state >> 30U)) * 0xBF58476D1CE4E5B9;
  state = (state ^ (state >> 27U)) * 0x94D049BB133111EB;
  return state ^ (state >> 31U);
}

/// A repeatable number in [0, 1), which changes `state` for the next.
constexpr double next_random(std::uint64_t& state) {
  state += random_step;
  return static_cast<double>(random_bits(state) >> 11U) * 0x1p-53;
}

}  // namespace spillway
