#include "kernels/instantiate.hpp"
#include "kernels/line_sums.hpp"
#include "solvers/flow/survey.hpp"

namespace spillway {

SPILLWAY_KERNEL(GeneralSweep<flow::Compress<float>>);
SPILLWAY_KERNEL(GeneralSweep<flow::Compress<double>>);
SPILLWAY_KERNEL(GeneralSweep<flow::Accelerate<float>>);
SPILLWAY_KERNEL(GeneralSweep<flow::Accelerate<double>>);
SPILLWAY_KERNEL(flow::Survey<float>);
SPILLWAY_KERNEL(flow::Survey<double>);
SPILLWAY_KERNEL(LineSums<flow::OwnValue<float>>);
SPILLWAY_KERNEL(LineSums<flow::OwnValue<double>>);

}  // namespace spillway
