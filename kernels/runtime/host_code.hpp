#pragma once

#include "kernels/runtime/host_entry.hpp"
#include "kernels/runtime/update_source.hpp"

namespace spillway {

/// An update that has been compiled for this processor. It stays loaded until the program ends.
struct HostCode {
  /// Throws InputError if it is neither cached nor can be compiled.
  explicit HostCode(const UpdateSource& source);

  static bool is_kept(const UpdateSource& source);

  HostEntry entry{};
  bool was_compiled = false;
};

}  // namespace spillway
