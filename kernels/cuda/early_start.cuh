#pragma once

namespace spillway::cuda {

/// Every kernel calls this before it touches memory. From Hopper on, its blocks can then be put in
/// place while the kernel before it ends, which closes most of the gap between the two.
__device__ inline void await_kernel_before() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

}  // namespace spillway::cuda
