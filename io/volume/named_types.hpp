#pragma once

#include "io/volume/open_volume.hpp"
#include "io/volume/samples.hpp"

namespace spillway::volume {

/// What the deck's 'endian' says, if it has one.
std::optional<std::endian> named_byte_order(const VolumeFile& request);

/// What its 'type' says. A refusal offers the `other_names` first.
SampleType named_sample_type(const VolumeFile& request, std::endian byte_order,
                             std::string_view other_names = "");

}  // namespace spillway::volume
