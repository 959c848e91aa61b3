#pragma once

#include "kernels/axis.hpp"

namespace spillway::cuda {

/// `Axis::fold` for the values next to the stored ones, worked out so that it needs no branch.
/// Those farther away get some value of the same row.
struct NearImages {
  struct Image {
    int index;
    unsigned sign;  ///< The top bit, if the value is negated.
  };

  int first = 0;
  int end = 0;
  Image below{};
  Image above{};  ///< Of `end`.
  Image next{};

  NearImages() = default;
  explicit NearImages(const Axis& axis) {
    const auto image = [&](int i) {
      return Image{axis.fold(i).index, axis.fold(i).negated ? 1U << 31 : 0};
    };
    constexpr int far = 0x7FFFFFFF;
    const bool has_ghosts = axis.ends == Axis::Ends::ghosts;
    first = has_ghosts ? -far : 0;
    end = has_ghosts ? far : axis.count;
    below = image(-1);
    above = image(axis.count);
    next = image(axis.count + 1);
  }

  /// Of `own` + `offset`, where the first is not negative unless it is a ghost.
  __device__ __forceinline__ Image of(int own, int offset) const {
    const int i = own + offset;
    Image image{i, 0};
    image = offset < 0 && i < first ? below : image;
    image = i >= end ? above : image;
    return offset > 0 && i > end ? next : image;
  }
};

}  // namespace spillway::cuda
