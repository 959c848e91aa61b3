#include "kernels/instantiate.hpp"
#include "tests/support/random_updates.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SPILLWAY_MIX(kind)                               \
  SPILLWAY_KERNEL(GeneralSweep<test::Mix<float, kind>>); \
  SPILLWAY_KERNEL(GeneralSweep<test::Mix<double, kind>>)
// NOLINTEND(bugprone-macro-parentheses)

namespace spillway {

SPILLWAY_MIX(0);
SPILLWAY_MIX(1);
SPILLWAY_MIX(2);
SPILLWAY_MIX(3);
SPILLWAY_MIX(4);
SPILLWAY_MIX(5);
SPILLWAY_MIX(6);

}  // namespace spillway
