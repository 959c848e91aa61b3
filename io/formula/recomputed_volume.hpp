#pragma once

#include <memory>

#include "core/grid.hpp"
#include "io/formula/expression.hpp"
#include "io/volume/volume.hpp"

namespace spillway {

/// A `formula` in x, y, z and a fourth variable, which is the value of `source`, whose samples lie
/// on `grid`. Reading throws InputError where it is not finite, and calls the source `name`.
std::unique_ptr<Volume> recomputed(std::unique_ptr<Volume> source, const Grid& grid,
                                   Expression formula, std::string name);

}  // namespace spillway
