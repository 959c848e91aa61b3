#pragma once

#include <functional>

#include "io/volume/array_axes.hpp"

namespace spillway::volume {

/// A box within an array of any rank, slowest axis first.
struct Slab {
  Extents start;
  Extents count;
};

/// Fills in a slab's values, in C order.
using ReadSlab = std::function<void(const Slab&, std::span<double>)>;

/// The array of that rank, with its `axes` put in order. Unless they are so already, it
/// `holds_planes`: it then reads many at a time.
std::unique_ptr<Volume> slab_volume(ReadSlab read, std::size_t rank, const DatasetAxes& axes,
                                    bool holds_planes);

}  // namespace spillway::volume
