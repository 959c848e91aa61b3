set(SPILLWAY_DATA "" CACHE PATH "Public reference data; tests that need it are skipped without it")

set(if_missing WARNING)
if(SPILLWAY_REQUIRE_TESTS)
  set(if_missing FATAL_ERROR)
endif()

find_package(GTest QUIET)
if(NOT TARGET GTest::gmock_main)
  message(${if_missing} "GoogleTest with GoogleMock is not found, so there will be no tests")
  return()
endif()
include(GoogleTest)

add_executable(spillway_tests
  runs/large_grid_test.cpp
  runs/managed_gpu_test.cpp
  runs/managed_test.cpp
  runs/on_ranks_test.cpp
  runs/paging_test.cpp
  runs/pde_gpu_test.cpp
  runs/resume_test.cpp
  runs/same_bits_test.cpp
  runs/stages_test.cpp
  runs/stepping_time_test.cpp
  runs/survey_test.cpp
  simulator/paging.cpp
  simulator/simulator.cpp
  support/deck_run.cpp
  support/random_cells.cpp
  support/random_elastic.cpp
  support/random_heat.cpp
  support/random_maxwell.cpp
  support/random_parts.cpp
  support/random_pde.cpp
  support/random_scheme.cpp
  support/random_stages.cpp
  support/random_survey.cpp
  support/random_wave.cpp
  unit/background_writer_test.cpp
  unit/balancer_test.cpp
  unit/deadline_test.cpp
  unit/eigenvalues_test.cpp
  unit/formula_test.cpp
  unit/functions_test.cpp
  unit/host_memory_test.cpp
  unit/itinerary_test.cpp
  unit/kernel_queue_test.cpp
  unit/lean_test.cpp
  unit/number_table_test.cpp
  unit/parser_test.cpp
  unit/picture_test.cpp
  unit/pinned_pieces_test.cpp
  unit/planner_test.cpp
  unit/resampled_volume_test.cpp
  unit/schedule_test.cpp
  unit/segy_gather_test.cpp
  unit/volume_array_test.cpp
  unit/volume_segy_test.cpp
  unit/volume_tiff_test.cpp)
spillway_kernel_list(spillway_tests support/random_kernels.cpp)
target_compile_definitions(spillway_tests PRIVATE SPILLWAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_subdirectory(../docs/examples/gray_scott gray_scott)
target_link_libraries(spillway_tests PRIVATE spillway_bench gray_scott
                      GTest::gmock_main PNG::PNG TIFF::TIFF)
# Tests spend their time in the libraries, so they need not be slow to compile.
target_compile_options(spillway_tests PRIVATE $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-O1>)

# The command-line tests preload this, and look for it beside the program.
add_library(cluster_file_system MODULE support/cluster_file_system.cpp)
target_link_libraries(cluster_file_system PRIVATE spillway_flags)
set_target_properties(cluster_file_system PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Tests share what they compile, and keep it out of the user's own cache.
set(test_cache "XDG_CACHE_HOME=set:${CMAKE_CURRENT_BINARY_DIR}/cache")

function(add_gtests filter)
  gtest_discover_tests(spillway_tests TEST_FILTER "${filter}" NO_PRETTY_VALUES
                       DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES ENVIRONMENT "SPILLWAY_DATA=${SPILLWAY_DATA}"
                       ENVIRONMENT_MODIFICATION "${test_cache}" ${ARGN})
endfunction()
add_gtests("-Gpu*:Managed.*:LargeGrid.*:OnRanks.*" LABELS cpu)
add_gtests("LargeGrid.*" LABELS large RUN_SERIAL ON)
add_gtests("Gpu*" LABELS gpu RUN_SERIAL ON)
add_gtests("Managed.SameBits*" LABELS managed RUN_SERIAL ON)

# CTest runs this one only when given `-C oversubscribe`.
add_test(NAME Managed.Oversubscribed CONFIGURATIONS oversubscribe
         COMMAND spillway_tests --gtest_also_run_disabled_tests --gtest_filter=*DISABLED_Oversubscribed)
set_tests_properties(Managed.Oversubscribed PROPERTIES
                     RUN_SERIAL ON SKIP_REGULAR_EXPRESSION "\\[  SKIPPED \\]")

if(with_kokkos)
  add_library(managed_kokkos OBJECT EXCLUDE_FROM_ALL ../engine/kokkos/cards.cpp)
  target_link_libraries(managed_kokkos PRIVATE spillway_kokkos_flags)
  target_compile_definitions(managed_kokkos PRIVATE KOKKOS_ENABLE_IMPL_CUDA_UNIFIED_MEMORY)
  set_target_properties(managed_kokkos PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_test(NAME Kokkos.RefusesAManagedDefaultSpace
           COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target managed_kokkos)
  set_tests_properties(Kokkos.RefusesAManagedDefaultSpace PROPERTIES LABELS cpu RUN_SERIAL ON
                       PASS_REGULAR_EXPRESSION "default memory space is managed")
endif()

find_package(Python3 3.11 QUIET COMPONENTS Interpreter)
execute_process(COMMAND "${Python3_EXECUTABLE}" -B ${CMAKE_CURRENT_SOURCE_DIR}/has_requirements.py
                RESULT_VARIABLE python_fails ERROR_QUIET)
if(python_fails)
  if(SPILLWAY_REQUIRE_TESTS)
    message(FATAL_ERROR "Python with the packages in tests/requirements.txt is not found")
  endif()
  message(STATUS "The command-line tests need Python packages; scripts/test installs them")
  return()
endif()
file(GLOB command_line_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(file ${command_line_tests})
  cmake_path(GET file STEM name)
  add_test(NAME cli.${name} COMMAND Python3::Interpreter -B -m pytest -q -rs -p no:cacheprovider ${file})
  set_tests_properties(cli.${name} PROPERTIES
    LABELS cli SKIP_RETURN_CODE 77 ENVIRONMENT_MODIFICATION "${test_cache}"
    ENVIRONMENT "SPILLWAY=$<TARGET_FILE:spillway>;SPILLWAY_DATA=${SPILLWAY_DATA}")
endforeach()
# Ranks spin while they wait for each other, which wastes the cores if other tests hold one up.
set_tests_properties(cli.test_ranks cli.test_axes PROPERTIES RUN_SERIAL ON)
set_tests_properties(cli.test_slurm PROPERTIES LABELS slurm)
set_tests_properties(cli.test_clone PROPERTIES LABELS clone)
