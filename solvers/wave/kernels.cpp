#include "kernels/instantiate.hpp"
#include "solvers/wave/face_correction.hpp"
#include "solvers/wave/relax.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SPILLWAY_WAVE_ORDER(Real, radius)                                  \
  SPILLWAY_KERNEL(wave::PlainStep<Real, radius>);                          \
  SPILLWAY_KERNEL(GeneralSweep<wave::DenseUpdate<Real, radius>>);          \
  SPILLWAY_KERNEL(wave::FaceCorrection<Real, radius, false, false, true>); \
  SPILLWAY_KERNEL(wave::FaceCorrection<Real, radius, false, true, true>);  \
  SPILLWAY_KERNEL(wave::FaceCorrection<Real, radius, true, false, true>);  \
  SPILLWAY_KERNEL(wave::FaceCorrection<Real, radius, true, true, true>)

#define SPILLWAY_WAVE_PRECISION(Real)     \
  SPILLWAY_KERNEL(wave::HalveStep<Real>); \
  SPILLWAY_KERNEL(wave::Relax<Real, 0>);  \
  SPILLWAY_KERNEL(wave::Relax<Real, 1>);  \
  SPILLWAY_KERNEL(wave::Relax<Real, 2>);  \
  SPILLWAY_KERNEL(wave::Relax<Real, 3>);  \
  SPILLWAY_KERNEL(wave::Relax<Real, 4>);  \
  SPILLWAY_WAVE_ORDER(Real, 1);           \
  SPILLWAY_WAVE_ORDER(Real, 2);           \
  SPILLWAY_WAVE_ORDER(Real, 4)
// NOLINTEND(bugprone-macro-parentheses)

namespace spillway {

SPILLWAY_WAVE_PRECISION(float);
SPILLWAY_WAVE_PRECISION(double);

}  // namespace spillway
