#pragma once

#include <optional>
#include <string>

#include "core/range.hpp"

/// What Kokkos cannot say of a GPU. Only cards.cpp calls a vendor's runtime.
namespace spillway::kokkos {

/// Asks before Kokkos starts, since that ends the program where there is no GPU.
bool gpu_is_absent();

struct Card {
  std::string name;
  std::string identity;
  std::optional<Index> free_bytes;
};

/// The one that Kokkos has started on. It is empty for a vendor that this does not know.
Card present_card();

}  // namespace spillway::kokkos
