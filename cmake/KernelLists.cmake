# Adds a kernel list (see kernels/instantiate.hpp) to a target, once for every back end.
function(spillway_kernel_list target list)
  target_sources(${target} PRIVATE ${list})
  cmake_path(ABSOLUTE_PATH list OUTPUT_VARIABLE source)
  cmake_path(REMOVE_EXTENSION list OUTPUT_VARIABLE stem)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${stem})
  set_source_files_properties(${list} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

  if(with_cuda)
    file(CONFIGURE OUTPUT ${stem}.cu CONTENT "#define SPILLWAY_LIST_FOR_CUDA\n#include \"${source}\"\n")
    target_sources(${target} PRIVATE ${stem}.cu)
  endif()

  if(with_kokkos)
    # A target of its own, since Kokkos may bring a compiler of its own.
    file(CONFIGURE OUTPUT ${stem}_kokkos.cpp
         CONTENT "#define SPILLWAY_LIST_FOR_KOKKOS\n#include \"${source}\"  // NOLINT\n")
    string(MAKE_C_IDENTIFIER "${target}_${list}_kokkos" objects)
    add_library(${objects} OBJECT ${stem}_kokkos.cpp)
    target_link_libraries(${objects} PRIVATE spillway_kokkos_flags)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
  endif()
endfunction()
