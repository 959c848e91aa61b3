#include "kernels/cells_ahead.hpp"
#include "kernels/instantiate.hpp"
#include "solvers/cahn_hilliard/update.hpp"

namespace spillway {

SPILLWAY_KERNEL(Sweep<cahn_hilliard::Potential<float>>);
SPILLWAY_KERNEL(Sweep<cahn_hilliard::Potential<double>>);
SPILLWAY_KERNEL(Sweep<cahn_hilliard::Diffusion<float>>);
SPILLWAY_KERNEL(Sweep<cahn_hilliard::Diffusion<double>>);
SPILLWAY_FUSED_KERNELS(cahn_hilliard::WiredStep<float>);
SPILLWAY_FUSED_KERNELS(cahn_hilliard::WiredStep<double>);
SPILLWAY_KERNEL(Tally<cahn_hilliard::Measure<float>>);
SPILLWAY_KERNEL(Tally<cahn_hilliard::Measure<double>>);

}  // namespace spillway
