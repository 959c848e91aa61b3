#include "kernels/general_sweep.hpp"

#include <cstdio>
#include <cstdlib>

namespace spillway {

// No exception can leave an OpenMP loop.
void report_read_beyond_reach(int input, int dx, int dy, int dz) {
  std::fprintf(stderr,
               "error: an update reads input %d at (%d, %d, %d), which its reads() does not "
               "declare\n",
               input, dx, dy, dz);
  std::abort();
}

}  // namespace spillway
