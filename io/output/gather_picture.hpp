#pragma once

#include <string>

#include "io/hdf5.hpp"

namespace spillway {

/// A PNG of `traces`, [receiver, sample], with receivers across and time downwards: curves for a
/// few receivers, colours for more. Samples are `interval` seconds apart, from t = 0. Only the
/// traces that the picture has room for are read. Its title begins with the `heading`.
std::string draw_gather(const hdf5::Dataset& traces, double interval,
                        const std::string& heading = "", Range some = all_rows);

}  // namespace spillway
