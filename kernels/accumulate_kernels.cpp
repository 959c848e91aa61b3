#include "kernels/accumulate.hpp"
#include "kernels/instantiate.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SPILLWAY_ACCUMULATE(Real, ...)                   \
  SPILLWAY_KERNEL(Accumulate<Real, __VA_ARGS__, false>); \
  SPILLWAY_KERNEL(Accumulate<Real, __VA_ARGS__, true>)

#define SPILLWAY_SUMS(Real, Sum)                   \
  SPILLWAY_ACCUMULATE(Real, WeightedSums<Sum, 2>); \
  SPILLWAY_ACCUMULATE(Real, WeightedSums<Sum, 3>)
// NOLINTEND(bugprone-macro-parentheses)

namespace spillway {

SPILLWAY_ACCUMULATE(float, Extreme<float>);
SPILLWAY_ACCUMULATE(double, Extreme<double>);
SPILLWAY_ACCUMULATE(float, SumOfSquares);
SPILLWAY_ACCUMULATE(double, SumOfSquares);
SPILLWAY_ACCUMULATE(float, ThermalDose);
SPILLWAY_ACCUMULATE(double, ThermalDose);
SPILLWAY_SUMS(float, float);
SPILLWAY_SUMS(float, double);
SPILLWAY_SUMS(double, double);
SPILLWAY_KERNEL(VectorPeak<float>);
SPILLWAY_KERNEL(VectorPeak<double>);

}  // namespace spillway
