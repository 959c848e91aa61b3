cmake_minimum_required(VERSION 3.25)
project(Spillway VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "PDE solver for grids larger than GPU memory")

option(SPILLWAY_CUDA "Build the CUDA back end, if nvcc is found" ON)
option(SPILLWAY_KOKKOS "Build the Kokkos back end, if Kokkos is found" ON)
option(SPILLWAY_MPI "Split runs among ranks, if MPI is found" ON)
option(SPILLWAY_MANAGED "Build memory = \"managed\"; when off, no managed-memory call is linked" ON)
option(SPILLWAY_WERROR "Treat compiler warnings as errors" OFF)
option(BUILD_TESTING "Build the tests, if GoogleTest is found" ON)
option(SPILLWAY_REQUIRE_TESTS "Fail if something that the tests need is not found" OFF)

include(cmake/Dependencies.cmake)
include(cmake/CompilerFlags.cmake)
include(cmake/KernelLists.cmake)
include(cmake/Embed.cmake)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
foreach(folder core kernels engine io solvers run app)
  add_subdirectory(${folder})
endforeach()
include(cmake/Install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
