# What pip installs beside the Python code: the program, and the libraries that it needs.

# Unlike a RUNPATH, an RPATH also serves the libraries' own needs. The last two folders are where
# NVIDIA's wheels put NVRTC.
target_link_options(spillway PRIVATE LINKER:--disable-new-dtags)
set_target_properties(spillway PROPERTIES INSTALL_RPATH
  "$ORIGIN/../lib;$ORIGIN/../../nvidia/cu13/lib;$ORIGIN/../../nvidia/cuda_nvrtc/lib")
install(TARGETS spillway DESTINATION spillway_program/bin)
install(PROGRAMS scripts/submit DESTINATION ${SKBUILD_SCRIPTS_DIR} RENAME spillway-submit)

# The C and C++ runtimes must be the machine's own, since code is compiled there for typed equations.
install(CODE [[
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "$<TARGET_FILE:spillway>" RESOLVED_DEPENDENCIES_VAR needed
       PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|dl|m|mvec|pthread|resolv|rt|util|gcc_s|stdc\\+\\+|mpi)\\.so")
  foreach(library ${needed})
    # A wheel holds no links, so each gets the name that it is asked for by.
    cmake_path(GET library FILENAME name)
    file(REAL_PATH "${library}" real)
    file(INSTALL "${real}" DESTINATION "${CMAKE_INSTALL_PREFIX}/spillway_program/lib" RENAME "${name}")
  endforeach()
]])
