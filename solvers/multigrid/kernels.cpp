#include "kernels/instantiate.hpp"
#include "solvers/multigrid/transfers.hpp"

namespace spillway {

SPILLWAY_KERNEL(multigrid::Correct<float>);
SPILLWAY_KERNEL(multigrid::Correct<double>);
SPILLWAY_KERNEL(multigrid::SumSquares<float>);
SPILLWAY_KERNEL(multigrid::SumSquares<double>);
SPILLWAY_KERNEL(multigrid::SumProducts);
SPILLWAY_KERNEL(multigrid::MaskLabels);

}  // namespace spillway
