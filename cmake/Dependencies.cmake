# Finds the libraries, and sets with_cuda, with_kokkos, with_mpi and with_managed.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED)
find_package(TIFF REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)

# Debian's CMake package for segyio does not say where the library is.
find_path(SEGYIO_INCLUDE_DIR segyio/segy.h REQUIRED)
find_library(SEGYIO_LIBRARY segyio REQUIRED)
add_library(segyio::segyio UNKNOWN IMPORTED)
set_target_properties(segyio::segyio PROPERTIES IMPORTED_LOCATION "${SEGYIO_LIBRARY}"
                      INTERFACE_INCLUDE_DIRECTORIES "${SEGYIO_INCLUDE_DIR}")

set(with_cuda OFF)
if(SPILLWAY_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_version)
    if(nvcc_version MATCHES "release ([0-9]+)" AND CMAKE_MATCH_1 LESS 12)
      message(STATUS "Spillway: ${CMAKE_CUDA_COMPILER} is older than CUDA 12, and is left out")
      set(CMAKE_CUDA_COMPILER "")
    endif()
  endif()
  if(CMAKE_CUDA_COMPILER)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
      # Other cards compile one of the two virtual forms when the program starts.
      set(CMAKE_CUDA_ARCHITECTURES "75-virtual;80-real;90" CACHE STRING "GPUs to compile for")
    endif()
    enable_language(CUDA)
    # CMake 3.25.1 does not know nvcc's flag for C++20.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA_STANDARD 20)
    set(CMAKE_CUDA_EXTENSIONS OFF)
    find_package(CUDAToolkit 12 REQUIRED)
    set(with_cuda ON)
  else()
    unset(CMAKE_CUDA_COMPILER CACHE) # Look again after the user has loaded a CUDA module.
  endif()
endif()

set(with_kokkos OFF)
if(SPILLWAY_KOKKOS)
  find_package(Kokkos QUIET)
  if(Kokkos_FOUND)
    set(with_kokkos ON)
    if(Kokkos_INCLUDE_DIRS MATCHES "trilinos")
      # Debian's target names a folder that does not exist.
      set_target_properties(Kokkos::kokkos PROPERTIES
                            INTERFACE_INCLUDE_DIRECTORIES "${Kokkos_INCLUDE_DIRS}")
    endif()
  endif()
endif()

set(with_mpi OFF)
if(SPILLWAY_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
  if(MPI_CXX_FOUND)
    set(with_mpi ON)
  endif()
endif()

set(with_managed OFF)
if(with_cuda AND SPILLWAY_MANAGED)
  set(with_managed ON)
endif()
message(STATUS "Spillway: CUDA ${with_cuda}, managed memory ${with_managed}, Kokkos ${with_kokkos}, "
               "MPI ${with_mpi}")
