#include "docs/examples/gray_scott/update.hpp"
#include "kernels/instantiate.hpp"

namespace spillway {

SPILLWAY_KERNEL(GeneralSweep<gray_scott::Update<float>>);
SPILLWAY_KERNEL(GeneralSweep<gray_scott::Update<double>>);

}  // namespace spillway
