#include "app/general_heat_update.hpp"
#include "kernels/instantiate.hpp"

namespace spillway {

SPILLWAY_KERNEL(GeneralSweep<GeneralHeat>);

}  // namespace spillway
