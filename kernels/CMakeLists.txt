add_library(spillway_kernels STATIC general_sweep.cpp)
spillway_kernel_list(spillway_kernels accumulate_kernels.cpp)
spillway_kernel_list(spillway_kernels item_kernels.cpp)
target_link_libraries(spillway_kernels PUBLIC spillway_core)
if(with_cuda)
  file(CONFIGURE OUTPUT trial_kernels.cu CONTENT "#include \"kernels/cuda/trial_kernels.cpp\"\n")
  target_sources(spillway_kernels PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/trial_kernels.cu)
  # Static, so that the program starts on a machine with no CUDA.
  target_link_libraries(spillway_kernels PUBLIC CUDA::cudart_static)
endif()
if(with_kokkos)
  # Kokkos sends all the sources of a target that uses it through the GPU's compiler.
  target_link_libraries(spillway_kernels INTERFACE $<LINK_ONLY:Kokkos::kokkos>)
endif()
