#include "kernels/instantiate.hpp"
#include "solvers/elastic/creep.hpp"
#include "solvers/elastic/update.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SPILLWAY_ELASTIC_STEP(Real, Radius)                               \
  SPILLWAY_KERNEL(StaggeredSweep<elastic::VelocityUpdate<Real>, Radius>); \
  SPILLWAY_KERNEL(StaggeredSweep<elastic::StressUpdate<Real>, Radius>)

#define SPILLWAY_ELASTIC_CREEP(Real, Terms)           \
  SPILLWAY_KERNEL(elastic::NormalCreep<Real, Terms>); \
  SPILLWAY_KERNEL(elastic::ShearCreep<Real, Terms>)

#define SPILLWAY_ELASTIC(Real)     \
  SPILLWAY_ELASTIC_STEP(Real, 2);  \
  SPILLWAY_ELASTIC_STEP(Real, 4);  \
  SPILLWAY_ELASTIC_CREEP(Real, 1); \
  SPILLWAY_ELASTIC_CREEP(Real, 2); \
  SPILLWAY_ELASTIC_CREEP(Real, 3); \
  SPILLWAY_ELASTIC_CREEP(Real, 4)
// NOLINTEND(bugprone-macro-parentheses)

namespace spillway {

SPILLWAY_ELASTIC(float);
SPILLWAY_ELASTIC(double);

}  // namespace spillway
