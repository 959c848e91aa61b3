#pragma once

#include "io/volume/input_file.hpp"
#include "io/volume/open_volume.hpp"
#include "io/volume/samples.hpp"

namespace spillway::segy {

/// Where the traces of a SEG-Y file lie, and what they hold. All have the same length.
struct TraceLayout {
  volume::SampleType type;  ///< Its byte order is the headers' too.
  bool ibm_floats = false;  ///< Samples must be converted before they are of `type`.
  Index samples = 0;
  Index traces = 0;
  Index offset = 0;     ///< Bytes before the first trace's header.
  double interval = 0;  ///< Between samples, as the headers give it.
  Index measurement_system = 0;
  Index stated_traces = 0;  ///< By revision 2, or 0.

  bool is_in_feet() const { return measurement_system == 2; }
  double length_unit() const { return is_in_feet() ? 0.3048 : 1; }
  volume::SampleType copied_type() const {
    return {type.kind, type.bits, ibm_floats ? std::endian::native : type.byte_order};
  }
  Index header_at(Index trace) const;
  Index sample_at(Index trace, Index sample) const;
};

/// Reads the binary header, and refuses a file that does not agree with it. The `request`'s type
/// and byte order overrule it.
TraceLayout read_trace_layout(const volume::InputFile& file, const VolumeFile& request);

}  // namespace spillway::segy
