#include "kernels/instantiate.hpp"
#include "solvers/heat/parts/balances.hpp"
#include "solvers/heat/parts/pattern_kernel.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SPILLWAY_PARTS_MOVE(Real, accelerates)                                  \
  SPILLWAY_KERNEL(GeneralSweep<heat::ConstantMedia<Real, accelerates, false>>); \
  SPILLWAY_KERNEL(GeneralSweep<heat::ConstantMedia<Real, accelerates, true>>);  \
  SPILLWAY_KERNEL(GeneralSweep<heat::VaryingMedia<Real, accelerates>>)

#define SPILLWAY_PARTS_PRECISION(Real)   \
  SPILLWAY_PARTS_MOVE(Real, false);      \
  SPILLWAY_PARTS_MOVE(Real, true);       \
  SPILLWAY_KERNEL(heat::Balances<Real>); \
  SPILLWAY_KERNEL(heat::Blend<Real>);    \
  SPILLWAY_KERNEL(heat::Exchange<Real>); \
  SPILLWAY_KERNEL(heat::Survey<Real>);   \
  SPILLWAY_KERNEL(heat::PatternMeans<Real>)
// NOLINTEND(bugprone-macro-parentheses)

namespace spillway {

SPILLWAY_PARTS_PRECISION(float);
SPILLWAY_PARTS_PRECISION(double);

}  // namespace spillway
