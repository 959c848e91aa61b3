#include "kernels/instantiate.hpp"
#include "solvers/wave/faces.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SPILLWAY_WAVE_ORDER(Real, radius)                            \
  SPILLWAY_KERNEL(Sweep<wave::Update<Real, radius>>);                \
  SPILLWAY_KERNEL(wave::FaceCorrection<Real, radius, false, false>); \
  SPILLWAY_KERNEL(wave::FaceCorrection<Real, radius, false, true>);  \
  SPILLWAY_KERNEL(wave::FaceCorrection<Real, radius, true, false>);  \
  SPILLWAY_KERNEL(wave::FaceCorrection<Real, radius, true, true>)

#define SPILLWAY_WAVE_PRECISION(Real) \
  SPILLWAY_WAVE_ORDER(Real, 1);       \
  SPILLWAY_WAVE_ORDER(Real, 2);       \
  SPILLWAY_WAVE_ORDER(Real, 4)
// NOLINTEND(bugprone-macro-parentheses)

namespace spillway {

SPILLWAY_WAVE_PRECISION(float);
SPILLWAY_WAVE_PRECISION(double);

}  // namespace spillway
