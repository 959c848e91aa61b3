#include "kernels/instantiate.hpp"
#include "solvers/heat/update.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SPILLWAY_HEAT_MATERIALS(Real, count)                           \
  SPILLWAY_KERNEL(Sweep<heat::Update<Real, Materials::count, false>>); \
  SPILLWAY_KERNEL(Sweep<heat::Update<Real, Materials::count, true>>)

#define SPILLWAY_HEAT_PRECISION(Real)                                              \
  SPILLWAY_HEAT_MATERIALS(Real, one);                                              \
  SPILLWAY_HEAT_MATERIALS(Real, two);                                              \
  SPILLWAY_HEAT_MATERIALS(Real, many);                                             \
  SPILLWAY_KERNEL(FusedSweep<heat::Update<Real, Materials::one, false>>);          \
  SPILLWAY_KERNEL(SumTaps<CellsAhead<heat::Update<Real, Materials::one, false>>>); \
  SPILLWAY_KERNEL(Tally<heat::Measure<Real>>)
// NOLINTEND(bugprone-macro-parentheses)

namespace spillway {

SPILLWAY_HEAT_PRECISION(float);
SPILLWAY_HEAT_PRECISION(double);

}  // namespace spillway
