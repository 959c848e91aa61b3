add_library(spillway_kernels STATIC
  general_sweep.cpp
  runtime/cache.cpp
  runtime/host_code.cpp
  runtime/host_compiler.cpp
  runtime/sweep.cpp
  runtime/update_source.cpp)
spillway_embed(spillway_kernels kernel_headers
  core/index.hpp
  core/plane_ring.hpp
  core/portable.hpp
  core/range.hpp
  kernels/axis.hpp
  kernels/cuda/early_start.cuh
  kernels/cuda/fused.cuh
  kernels/cuda/fused_level.cuh
  kernels/cuda/fused_marcher.cuh
  kernels/cuda/fused_place.cuh
  kernels/cuda/fused_tiling.cuh
  kernels/cuda/general.cuh
  kernels/cuda/general_choice.cuh
  kernels/cuda/general_direct.cuh
  kernels/cuda/general_shape.hpp
  kernels/cuda/input_window.cuh
  kernels/cuda/item_kernel.cuh
  kernels/cuda/near_images.cuh
  kernels/cuda/pack.cuh
  kernels/cuda/pack_layers.cuh
  kernels/cuda/pack_update.cuh
  kernels/face_cells.hpp
  kernels/functions.hpp
  kernels/fused_sweep.hpp
  kernels/general_sweep.hpp
  kernels/layers.hpp
  kernels/openmp/fused_marcher.hpp
  kernels/openmp/general_marcher.hpp
  kernels/openmp/row_layers.hpp
  kernels/openmp/row_media.hpp
  kernels/openmp/tile.hpp
  kernels/runtime/host_entry.hpp
  kernels/values.hpp
  kernels/wiring.hpp)
spillway_kernel_list(spillway_kernels accumulate_kernels.cpp)
spillway_kernel_list(spillway_kernels item_kernels.cpp)
target_link_libraries(spillway_kernels PUBLIC spillway_core PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
if(with_cuda)
  file(CONFIGURE OUTPUT trial_kernels.cu CONTENT "#include \"kernels/cuda/trial_kernels.cpp\"\n")
  target_sources(spillway_kernels PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/trial_kernels.cu)
  # Static, so that the program starts on a machine with no CUDA.
  target_link_libraries(spillway_kernels PUBLIC CUDA::cudart_static)
  target_sources(spillway_kernels PRIVATE runtime/cuda_code.cpp runtime/nvrtc.cpp)
  target_compile_definitions(spillway_kernels PRIVATE
                             SPILLWAY_CUDA_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")
else()
  target_sources(spillway_kernels PRIVATE runtime/cuda_absent.cpp)
endif()
if(with_kokkos)
  # Kokkos sends all the sources of a target that uses it through the GPU's compiler.
  target_link_libraries(spillway_kernels INTERFACE $<LINK_ONLY:Kokkos::kokkos>)
endif()
