#include "kernels/instantiate.hpp"
#include "solvers/wave/adjoint_update.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SPILLWAY_ADJOINT_FACE(Real, across_rows)              \
  SPILLWAY_KERNEL(wave::AdjointFilter<Real, across_rows>);    \
  SPILLWAY_KERNEL(wave::AdjointSpread<Real, 1, across_rows>); \
  SPILLWAY_KERNEL(wave::AdjointSpread<Real, 2, across_rows>); \
  SPILLWAY_KERNEL(wave::AdjointSpread<Real, 4, across_rows>)

#define SPILLWAY_ADJOINT_PRECISION(Real)         \
  SPILLWAY_KERNEL(wave::Correlate<Real, false>); \
  SPILLWAY_KERNEL(wave::Correlate<Real, true>);  \
  SPILLWAY_KERNEL(wave::WeighGradient<Real>);    \
  SPILLWAY_ADJOINT_FACE(Real, false);            \
  SPILLWAY_ADJOINT_FACE(Real, true)
// NOLINTEND(bugprone-macro-parentheses)

namespace spillway {

SPILLWAY_ADJOINT_PRECISION(float);
SPILLWAY_ADJOINT_PRECISION(double);

}  // namespace spillway
