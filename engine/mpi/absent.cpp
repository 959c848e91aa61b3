#include "engine/transport.hpp"

namespace spillway {

std::unique_ptr<Transport> start_mpi() {
  return nullptr;
}

std::string mpi_version() {
  return "off";
}

}  // namespace spillway
