# Finds the libraries, and sets with_cuda, with_kokkos, with_mpi and with_managed.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C HL)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(PNG REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)
find_package(TIFF REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)

# Makes the target found::NAME, for a library whose CMake package is missing or broken in Debian.
function(find_plain_library name header)
  string(TOUPPER ${name} prefix)
  find_path(${prefix}_INCLUDE_DIR ${header} PATH_SUFFIXES nifti REQUIRED)
  find_library(${prefix}_LIBRARY ${name} REQUIRED)
  add_library(found::${name} UNKNOWN IMPORTED)
  set_target_properties(found::${name} PROPERTIES IMPORTED_LOCATION "${${prefix}_LIBRARY}"
                        INTERFACE_INCLUDE_DIRECTORIES "${${prefix}_INCLUDE_DIR}")
endfunction()
find_plain_library(assimp assimp/Importer.hpp)
find_plain_library(deflate libdeflate.h)
find_plain_library(minizip minizip/unzip.h)
find_plain_library(nifti2 nifti2_io.h)
find_plain_library(segyio segyio/segy.h)
find_plain_library(teem teem/nrrd.h)

# segyio's header gives no version, but version 2 has replaced this call.
file(STRINGS "${SEGYIO_INCLUDE_DIR}/segyio/segy.h" segyio_1_call REGEX "segy_set_bfield *\\(")
if(NOT segyio_1_call)
  message(FATAL_ERROR "Spillway needs segyio 1.x, and ${SEGYIO_INCLUDE_DIR} holds another version; "
                      "put the prefix of a 1.x in CMAKE_PREFIX_PATH")
endif()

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
