#pragma once

#include "io/volume/inflater.hpp"
#include "io/volume/strided_volume.hpp"

namespace spillway::volume {

/// An array that ends a compressed stream, with x or else z fastest. Its shape must be usable.
std::unique_ptr<Volume> open_deflated(Inflater stream, const StoredArray& array);

}  // namespace spillway::volume
