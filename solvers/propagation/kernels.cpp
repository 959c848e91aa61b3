#include "kernels/instantiate.hpp"
#include "solvers/propagation/inject.hpp"

namespace spillway {

SPILLWAY_KERNEL(propagation::Inject<float>);
SPILLWAY_KERNEL(propagation::Inject<double>);

}  // namespace spillway
