#include "io/segy/trace_headers.hpp"

#include <cstring>

#include <segyio/segy.h>

namespace spillway::segy {

double Traces::scalar(Index trace, Index position) const {
  const double stated = field(trace, position, 2);
  return stated < 0 ? -1 / stated : std::max(stated, 1.0);
}

bool Traces::copy_samples(Index trace, Range samples, std::byte* copy) const {
  std::memcpy(copy, file.data() + layout.sample_at(trace, samples.begin),
              samples.size() * layout.type.bytes());
  if (!layout.ibm_floats) {
    return true;
  }
  if (layout.type.byte_order == std::endian::little) {  // segyio expects big-endian words.
    for (Index sample = 0; sample < samples.size(); ++sample) {
      std::reverse(copy + 4 * sample, copy + 4 * (sample + 1));
    }
  }
  return segy_to_native(SEGY_IBM_FLOAT_4_BYTE, samples.size(), copy) == SEGY_OK;
}

}  // namespace spillway::segy
