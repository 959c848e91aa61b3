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
