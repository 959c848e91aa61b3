# Puts the text of some files into a target, as `spillway::NAME()`. Their names are relative to the
# repository's root.
function(spillway_embed target name)
  set(entries "")
  foreach(embedded ${ARGN})
    file(READ ${PROJECT_SOURCE_DIR}/${embedded} text)
    string(APPEND entries "{\"${embedded}\", R\"embedded(${text})embedded\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${embedded})
  endforeach()
  file(CONFIGURE OUTPUT ${name}.cpp @ONLY CONTENT [[
#include <vector>

#include "core/embedded_file.hpp"

namespace spillway {
std::vector<EmbeddedFile> @name@() { return {@entries@}; }
}
]])
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
endfunction()
