// Makes every file system answer as some of a cluster's do: with no flock, and no way to reserve
// space. It leaves out the system's headers, whose declarations these replace.

#include <cerrno>
#include <cstdint>
#include <cstdlib>

extern "C" {

int flock(int /*descriptor*/, int /*operation*/) {
  constexpr int not_supported = 524;  // Cray DVS passes the kernel's own ENOTSUPP on.
  errno = not_supported;
  return -1;
}

int fallocate(int /*descriptor*/, int /*mode*/, std::int64_t /*offset*/, std::int64_t /*bytes*/) {
  errno = EOPNOTSUPP;
  return -1;
}

/// The C library would write to every block, which a test could see only by its time.
int posix_fallocate(int /*descriptor*/, std::int64_t /*offset*/, std::int64_t /*bytes*/) {
  std::abort();
}
}
