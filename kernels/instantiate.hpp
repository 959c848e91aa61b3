#pragma once

// A kernel list is a source file that includes this header and names each operation it needs in
// SPILLWAY_KERNEL(...). The build compiles the list once for every back end.

#if defined(SPILLWAY_LIST_FOR_CUDA)
#include "kernels/cuda/run.cuh"
#define SPILLWAY_KERNEL(...) template void run_on_cuda(const __VA_ARGS__&, void*)
#elif defined(SPILLWAY_LIST_FOR_KOKKOS)
#include "kernels/kokkos/run.hpp"
#define SPILLWAY_KERNEL(...) template void run_on_kokkos(const __VA_ARGS__&, const void*)
#else
#include "kernels/openmp/run.hpp"
#define SPILLWAY_KERNEL(...) template void run_on_host(const __VA_ARGS__&, Range)
#endif

/// What a wired step needs beside the sweep of each update. The argument is its Chain.
#define SPILLWAY_FUSED_KERNELS(...)         \
  SPILLWAY_KERNEL(FusedSweep<__VA_ARGS__>); \
  SPILLWAY_KERNEL(SumTaps<CellsAhead<__VA_ARGS__>>)
