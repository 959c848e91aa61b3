#pragma once

// Marks code that is written once and compiled for both the host and the GPU.
#if defined(__CUDACC_RTC__)
#define SPILLWAY_PORTABLE __device__ __forceinline__
#elif defined(__CUDACC__) || defined(__HIPCC__)
#define SPILLWAY_PORTABLE __attribute__((host, device, always_inline)) inline
#else
#define SPILLWAY_PORTABLE [[gnu::always_inline]] inline
#endif

// Follows the parameters of a lambda in such code. Otherwise GCC may leave a call in a loop.
#if defined(__CUDACC__)
#define SPILLWAY_INLINE
#else
#define SPILLWAY_INLINE __attribute__((always_inline))
#endif

// Goes before a short loop of fixed length. Unrolled early, its arrays stay in registers.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define SPILLWAY_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define SPILLWAY_UNROLL
#else
#define SPILLWAY_UNROLL _Pragma("GCC unroll 32")
#endif

// Goes before a loop that is seldom run and has a large body, which copies would be slow to
// compile.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define SPILLWAY_ROLLED _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define SPILLWAY_ROLLED
#else
#define SPILLWAY_ROLLED _Pragma("GCC unroll 1")
#endif
