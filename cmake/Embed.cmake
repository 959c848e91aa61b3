# Puts the text of some headers into a target, as `spillway::NAME()`, for compiling at run time.
# Their names are relative to the repository's root.
function(spillway_embed target name)
  set(entries "")
  foreach(header ${ARGN})
    file(READ ${PROJECT_SOURCE_DIR}/${header} text)
    string(APPEND entries "{\"${header}\", R\"embedded(${text})embedded\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${header})
  endforeach()
  file(CONFIGURE OUTPUT ${name}.cpp @ONLY CONTENT [[
#include "kernels/runtime/update_source.hpp"

namespace spillway {
std::vector<EmbeddedFile> @name@() { return {@entries@}; }
}
]])
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
endfunction()
