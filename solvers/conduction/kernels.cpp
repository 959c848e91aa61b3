#include "kernels/instantiate.hpp"
#include "kernels/line_sums.hpp"
#include "solvers/conduction/update.hpp"

namespace spillway {

SPILLWAY_KERNEL(Sweep<conduction::Relax<float, Materials::two>>);
SPILLWAY_KERNEL(Sweep<conduction::Relax<float, Materials::many>>);
SPILLWAY_KERNEL(Sweep<conduction::Relax<double, Materials::two>>);
SPILLWAY_KERNEL(Sweep<conduction::Relax<double, Materials::many>>);
SPILLWAY_KERNEL(Sweep<conduction::Flux<float>>);
SPILLWAY_KERNEL(Sweep<conduction::Flux<double>>);
SPILLWAY_KERNEL(LineSums<conduction::Flux<float>>);
SPILLWAY_KERNEL(LineSums<conduction::Flux<double>>);
SPILLWAY_KERNEL(Sweep<conduction::Inflow<float>>);
SPILLWAY_KERNEL(Sweep<conduction::Inflow<double>>);
SPILLWAY_KERNEL(Tally<conduction::Power<float>>);
SPILLWAY_KERNEL(Tally<conduction::Power<double>>);
SPILLWAY_KERNEL(Tally<conduction::CrossFlux<float>>);
SPILLWAY_KERNEL(Tally<conduction::CrossFlux<double>>);

}  // namespace spillway
