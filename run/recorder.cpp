#include "run/recorder.hpp"

#include <fmt/format.h>

#include "core/errors.hpp"

namespace spillway {

void report_divergence(const std::string& field, Instant instant) {
  throw RunError(fmt::format(
      "the {} is non-finite (infinite or NaN) by step {}, t = {:.6g} s; check the size and units "
      "of sources and boundary values",
      field, instant.step, instant.time));
}

}  // namespace spillway
