#include "docs/examples/gray_scott/update.hpp"
#include "kernels/cells_ahead.hpp"
#include "kernels/instantiate.hpp"

namespace spillway {

SPILLWAY_KERNEL(GeneralSweep<gray_scott::Update<float>>);
SPILLWAY_KERNEL(GeneralSweep<gray_scott::Update<double>>);
SPILLWAY_FUSED_KERNELS(gray_scott::WiredStep<float>);
SPILLWAY_FUSED_KERNELS(gray_scott::WiredStep<double>);

}  // namespace spillway
