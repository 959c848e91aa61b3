#pragma once

namespace spillway {

/// A file that is kept in the program, so that it needs no source tree. See cmake/Embed.cmake.
struct EmbeddedFile {
  const char* name;
  const char* text;
};

}  // namespace spillway
