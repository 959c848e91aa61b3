#pragma once

#include "core/portable.hpp"

// What point updates compute with. It needs no standard header, which NVRTC lacks.
namespace spillway {

/// Which material a cell holds.
using Label = unsigned char;

/// These two look labels up. A kernel that keeps labels in some other form has its own.
template <class T>
SPILLWAY_PORTABLE T entry_for(const T* table, int label) {
  return table[label];
}

template <class T>
SPILLWAY_PORTABLE T entry_for(const T* table, int columns, int row, int column) {
  return table[row * columns + column];
}

template <class T, int Count>
struct Array {
  static constexpr int size = Count;

  T items[Count];

  constexpr T& operator[](int i) { return items[i]; }
  constexpr const T& operator[](int i) const { return items[i]; }
};

template <class T, class... Others>
Array(T, Others...) -> Array<T, 1 + sizeof...(Others)>;

template <bool First, class A, class B>
struct Choice {
  using Type = A;
};

template <class A, class B>
struct Choice<false, A, B> {
  using Type = B;
};

template <bool First, class A, class B>
using Either = typename Choice<First, A, B>::Type;

template <class T>
constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

/// a b + c, rounded once. Compilers may not fuse the two themselves, so an update asks for it.
template <class Real>
SPILLWAY_PORTABLE Real multiply_add(Real a, Real b, Real c) {
#ifdef __CUDA_ARCH__
  return ::fma(a, b, c);
#else
  if constexpr (sizeof(Real) == sizeof(float)) {
    return __builtin_fmaf(a, b, c);
  } else {
    return __builtin_fma(a, b, c);
  }
#endif
}

template <class Real>
SPILLWAY_PORTABLE Real magnitude_of(Real value) {
#ifdef __CUDA_ARCH__
  return ::fabs(value);
#else
  if constexpr (sizeof(Real) == sizeof(float)) {
    return __builtin_fabsf(value);
  } else {
    return __builtin_fabs(value);
  }
#endif
}

/// Zeroes values so small that arithmetic on them would soon turn subnormal, which stalls CPUs.
/// The update does this itself, because the processors' own flush modes do not agree.
template <class Real>
SPILLWAY_PORTABLE Real without_tiny(Real value) {
  constexpr auto tiny = static_cast<Real>(sizeof(Real) == 4 ? 1e-30 : 1e-290);
  return magnitude_of(value) < tiny ? Real{0} : value;
}

}  // namespace spillway
