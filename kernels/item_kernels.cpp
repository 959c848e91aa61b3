#include "kernels/instantiate.hpp"
#include "kernels/items.hpp"
#include "kernels/line_sums.hpp"
#include "kernels/tally.hpp"

namespace spillway {

SPILLWAY_KERNEL(PlaneCopy<WideWord>);
SPILLWAY_KERNEL(PlaneCopy<std::uint32_t>);
SPILLWAY_KERNEL(ColumnSums);
SPILLWAY_KERNEL(Gather<Label>);
SPILLWAY_KERNEL(Gather<float>);
SPILLWAY_KERNEL(Gather<double>);
SPILLWAY_KERNEL(SumTaps<StoredCells<float>>);
SPILLWAY_KERNEL(SumTaps<StoredCells<double>>);
SPILLWAY_KERNEL(Tally<Moments<float>>);
SPILLWAY_KERNEL(Tally<Moments<double>>);

}  // namespace spillway
