#include "kernels/cells_ahead.hpp"
#include "kernels/instantiate.hpp"
#include "solvers/heat/update.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SPILLWAY_HEAT_STEP(...)                      \
  SPILLWAY_KERNEL(Sweep<heat::Update<__VA_ARGS__>>); \
  SPILLWAY_FUSED_KERNELS(heat::WiredStep<heat::Update<__VA_ARGS__>>)

#define SPILLWAY_HEAT_MATERIALS(Real, count)         \
  SPILLWAY_HEAT_STEP(Real, Materials::count, false); \
  SPILLWAY_HEAT_STEP(Real, Materials::count, true)

#define SPILLWAY_HEAT_PRECISION(Real)  \
  SPILLWAY_HEAT_MATERIALS(Real, one);  \
  SPILLWAY_HEAT_MATERIALS(Real, two);  \
  SPILLWAY_HEAT_MATERIALS(Real, many); \
  SPILLWAY_KERNEL(Tally<heat::Measure<Real>>)
// NOLINTEND(bugprone-macro-parentheses)

namespace spillway {

SPILLWAY_HEAT_PRECISION(float);
SPILLWAY_HEAT_PRECISION(double);

}  // namespace spillway
