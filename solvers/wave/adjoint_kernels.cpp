#include "kernels/instantiate.hpp"
#include "solvers/wave/adjoint_update.hpp"
#include "solvers/wave/correlate.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
// The forward step is slow to compile, and kernels.cpp has it.
#define SPILLWAY_ADJOINT_ORDER(Real, radius)             \
  extern SPILLWAY_KERNEL(wave::PlainStep<Real, radius>); \
  SPILLWAY_KERNEL(wave::AdjointStep<Real, radius>)

#define SPILLWAY_ADJOINT_PRECISION(Real)         \
  SPILLWAY_ADJOINT_ORDER(Real, 1);               \
  SPILLWAY_ADJOINT_ORDER(Real, 2);               \
  SPILLWAY_ADJOINT_ORDER(Real, 4);               \
  SPILLWAY_KERNEL(wave::Correlate<Real, false>); \
  SPILLWAY_KERNEL(wave::Correlate<Real, true>);  \
  SPILLWAY_KERNEL(wave::WeighGradient<Real>)
// NOLINTEND(bugprone-macro-parentheses)

namespace spillway {

SPILLWAY_ADJOINT_PRECISION(float);
SPILLWAY_ADJOINT_PRECISION(double);

}  // namespace spillway
