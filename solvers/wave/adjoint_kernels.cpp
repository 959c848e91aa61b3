#include "kernels/instantiate.hpp"
#include "solvers/wave/adjoint_update.hpp"
#include "solvers/wave/correlate.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SPILLWAY_ADJOINT_PRECISION(Real)         \
  SPILLWAY_KERNEL(wave::AdjointStep<Real, 1>);   \
  SPILLWAY_KERNEL(wave::AdjointStep<Real, 2>);   \
  SPILLWAY_KERNEL(wave::AdjointStep<Real, 4>);   \
  SPILLWAY_KERNEL(wave::Correlate<Real, false>); \
  SPILLWAY_KERNEL(wave::Correlate<Real, true>);  \
  SPILLWAY_KERNEL(wave::WeighGradient<Real>)
// NOLINTEND(bugprone-macro-parentheses)

namespace spillway {

SPILLWAY_ADJOINT_PRECISION(float);
SPILLWAY_ADJOINT_PRECISION(double);

}  // namespace spillway
