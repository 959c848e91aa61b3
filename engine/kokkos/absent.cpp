#include "engine/gpus.hpp"

namespace spillway {

FoundDevice find_kokkos_device(int /*turn*/) {
  return {nullptr, "this build has no Kokkos; configure it with -DKokkos_ROOT=PATH"};
}

std::string kokkos_version() {
  return "off";
}

}  // namespace spillway
