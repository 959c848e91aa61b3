#pragma once

#include "io/volume/conventions.hpp"
#include "io/volume/slab_volume.hpp"

namespace spillway {

/// An array that another process holds, and hands over a slab at a time.
struct LentArray {
  struct Dimension {
    std::string name;
    volume::Attributes attributes;
    std::shared_ptr<const LentArray> coordinates;  ///< It may have none.
  };

  std::string type;  ///< As NumPy writes it, such as "<f4".
  volume::Extents extents;
  bool is_scattered = false;  ///< One of its first planes then costs about as much as many.
  volume::Attributes attributes;
  std::vector<Dimension> dimensions;  ///< One for each extent, or none.
  /// Fills in the samples of a slab, in C order.
  std::function<void(const volume::Slab&, std::span<std::byte>)> read;
};

/// The values of one that has a single extent. Messages call it by that `name`.
std::vector<double> values_of(const std::string& name, const std::shared_ptr<const LentArray>& row);

}  // namespace spillway
