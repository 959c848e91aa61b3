add_library(spillway_engine STATIC
  balancer.cpp
  bands.cpp
  cost_model.cpp
  cpu_share.cpp
  cpu_tiling.cpp
  driver.cpp
  engine.cpp
  file_residency.cpp
  homes.cpp
  host_device.cpp
  host_memory.cpp
  kernel_queue.cpp
  lean.cpp
  managed_blocks.cpp
  plan.cpp
  plane_file.cpp
  planner.cpp
  ranks.cpp
  rates.cpp
  residency.cpp
  roaming_thread.cpp
  schedule.cpp
  storage.cpp
  threaded_device.cpp
  worker_thread.cpp)
target_link_libraries(spillway_engine PUBLIC spillway_kernels Threads::Threads)

if(with_cuda)
  target_sources(spillway_engine PRIVATE cuda/cuda_device.cpp)
else()
  target_sources(spillway_engine PRIVATE cuda/absent.cpp)
endif()
if(with_managed)
  target_sources(spillway_engine PRIVATE cuda/managed.cpp)
endif()

if(with_mpi)
  target_sources(spillway_engine PRIVATE mpi/mpi_transport.cpp)
  target_link_libraries(spillway_engine PRIVATE MPI::MPI_CXX)
else()
  target_sources(spillway_engine PRIVATE mpi/absent.cpp)
endif()

if(with_kokkos)
  add_library(spillway_kokkos_device OBJECT kokkos/cards.cpp kokkos/kokkos_device.cpp)
  target_link_libraries(spillway_kokkos_device PRIVATE spillway_kokkos_flags)
  target_sources(spillway_engine PRIVATE $<TARGET_OBJECTS:spillway_kokkos_device>)
  if("CUDA" IN_LIST Kokkos_DEVICES AND NOT SPILLWAY_MANAGED)
    # An object of each program, since the linker has left this library when it comes to Kokkos'.
    add_library(spillway_no_managed OBJECT kokkos/no_managed.cpp)
    target_link_libraries(spillway_engine INTERFACE $<TARGET_OBJECTS:spillway_no_managed>)
    target_link_options(spillway_engine INTERFACE -Wl,--wrap=cudaMallocManaged)
  endif()
else()
  target_sources(spillway_engine PRIVATE kokkos/absent.cpp)
endif()
