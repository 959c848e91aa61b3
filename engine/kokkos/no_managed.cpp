#include <cstdio>
#include <cstdlib>

// Kokkos' library can allocate managed memory, although Spillway never asks it to. With
// SPILLWAY_MANAGED off, the linker sends that call here.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the linker's name.
extern "C" [[noreturn]] void __wrap_cudaMallocManaged() {
  static_cast<void>(std::fputs("error: this build has no managed memory\n", stderr));
  std::abort();
}
