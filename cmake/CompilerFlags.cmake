# spillway_flags: what every source file is compiled with.

add_library(spillway_flags INTERFACE)
target_include_directories(spillway_flags INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(spillway_flags INTERFACE
  SPILLWAY_CUDA=$<BOOL:${with_cuda}>
  SPILLWAY_KOKKOS=$<BOOL:${with_kokkos}>
  SPILLWAY_MANAGED=$<BOOL:${with_managed}>
  SPILLWAY_VERSION="${PROJECT_VERSION}")

# Contraction would give each processor its own bits. The other two let loops vectorise and change
# no value.
set(cxx_flags -ffp-contract=off -fno-math-errno -fno-trapping-math
              -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
              -Wno-missing-field-initializers)
set(cuda_flags --fmad=false --expt-relaxed-constexpr -lineinfo
               -Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers)
if(SPILLWAY_WERROR)
  list(APPEND cxx_flags -Werror)
  list(APPEND cuda_flags -Werror=all-warnings)
endif()
target_compile_options(spillway_flags INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${cxx_flags}>" "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")

# spillway_kokkos_flags: the same for the targets that include Kokkos.
if(with_kokkos)
  add_library(spillway_kokkos_flags INTERFACE)
  target_link_libraries(spillway_kokkos_flags INTERFACE spillway_flags Kokkos::kokkos)
  if("CUDA" IN_LIST Kokkos_DEVICES)
    target_compile_options(spillway_kokkos_flags INTERFACE --fmad=false --expt-relaxed-constexpr)
  elseif("SYCL" IN_LIST Kokkos_DEVICES)
    # Intel's compiler reorders arithmetic by default, which would change the bits.
    target_compile_options(spillway_kokkos_flags INTERFACE -fp-model=precise)
  endif()
endif()
