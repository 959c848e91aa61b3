#pragma once

#include <memory>

#include "io/volume/volume.hpp"

namespace spillway {

/// A box of `source`. Only the rows that pass through it are read.
std::unique_ptr<Volume> cropped(std::unique_ptr<Volume> source, const Triple<Range>& box);

}  // namespace spillway
