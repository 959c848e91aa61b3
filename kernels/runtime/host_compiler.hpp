#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/runtime/update_source.hpp"

// The machine's C++ compiler: the one that CXX names, or else the usual one on the PATH.
namespace spillway {

/// Says why there is none, and what would do.
std::optional<std::string> lack_of_host_compiler();

/// For this processor, and for the bits of every other.
std::vector<std::string> host_compiler_flags();

/// Returns a shared library's bytes. Throws InputError if there is no compiler, or it fails.
std::string compile_for_host(const std::string& text, const std::vector<EmbeddedFile>& headers);

}  // namespace spillway
