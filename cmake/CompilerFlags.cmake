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
