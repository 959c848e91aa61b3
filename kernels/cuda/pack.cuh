#pragma once

#include "kernels/values.hpp"

namespace spillway::cuda {

inline constexpr unsigned all_lanes = 0xFFFFFFFF;

/// Neighbouring cells of a row, moved by one instruction.
template <class T, int Lanes>
struct alignas(sizeof(T) * Lanes) Pack {
  Array<T, Lanes> cells;

  __device__ T operator[](int lane) const { return cells[lane]; }
  __device__ void set(int lane, T value) { cells[lane] = value; }
};

template <int Bytes>
struct Unsigned {
  using Type = unsigned;
};

template <>
struct Unsigned<2> {
  using Type = unsigned short;
};

/// Labels stay packed in one register.
template <int Lanes>
struct Pack<Label, Lanes> {
  using Bits = typename Unsigned<Lanes>::Type;

  Bits bits;

  __device__ Label operator[](int lane) const { return static_cast<Label>(bits >> (8 * lane)); }

  __device__ bool is_uniform() const { return bits == static_cast<Bits>((*this)[0] * 0x01010101U); }

  __device__ void set(int lane, Label value) {
    bits = static_cast<Bits>((bits & ~(0xFFU << (8 * lane))) | unsigned{value} << (8 * lane));
  }
};

/// Tells the compiler what it cannot know of an address that was read from shared memory.
template <class Cells, class T>
__device__ Cells* in_device_memory(T* plane, unsigned offset) {
  __builtin_assume(__isGlobal(plane));
  return reinterpret_cast<Cells*>(plane + offset);
}

template <class Cells, class T>
__device__ Cells load(const T* plane, unsigned offset) {
  return *in_device_memory<const Cells>(plane, offset);
}

/// Loads 16 bytes whole, even where the compiler sees each cell used apart. It takes them for a
/// function of the address alone, so the cells must not have been written by this kernel.
template <class Cells>
__device__ Cells load_whole(const Cells* place) {
  int4 bits;
  asm("ld.global.v4.b32 {%0, %1, %2, %3}, [%4];"
      : "=r"(bits.x), "=r"(bits.y), "=r"(bits.z), "=r"(bits.w)
      : "l"(place));
  Cells cells;
  memcpy(&cells, &bits, sizeof(cells));
  return cells;
}

/// For cells that no other thread reads: they should not push halos out of the cache.
template <class Cells, class T>
__device__ Cells load_once(const T* plane, unsigned offset) {
  const int4 bits = __ldcs(in_device_memory<const int4>(plane, offset));
  Cells cells;
  memcpy(&cells, &bits, sizeof(cells));
  return cells;
}

template <class Cells, class T>
__device__ void store_once(T* plane, unsigned offset, const Cells& cells) {
  int4 bits;
  memcpy(&bits, &cells, sizeof(bits));
  __stcs(in_device_memory<int4>(plane, offset), bits);
}

/// Keeps more loads in flight than there are registers for.
template <class T>
__device__ void prefetch_to_cache(const T* plane, unsigned offset) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(plane + offset));
}

}  // namespace spillway::cuda
