#pragma once

#include <span>
#include <vector>

#include "core/range.hpp"

namespace spillway {

/// A position among a workload's arrays.
using ArrayId = int;

/// What a stage does with one array, for each plane that it updates.
struct ArrayUse {
  ArrayId array;
  bool writes = false;
  Index down = 0;  ///< The planes that it reads below that one.
  Index up = 0;
  /// A mirror turns a read downwards into one upwards, which may go further than `up`. Such reads
  /// stay within this many planes of the face, so one tile must take those planes together.
  Index face_planes = 1;
  Index rows = 0;         ///< The rows that it may read either way from the one that it updates.
  bool replaces = false;  ///< It writes every byte of the plane.

  Range reached_from(Range planes) const { return {planes.begin - down, planes.end + up}; }
};

/// Where a stage's planes end, in planes from where those of the arriving grid do.
struct Offsets {
  Index lag = 0;   ///< Below the top of a tile, or of the upper ghosts.
  Index rise = 0;  ///< Above the start of the CPU's share, or of the lower ghosts.
};

/// How far all the stages of a pass reach.
struct Lean {
  Offsets last;
  Index most_down = 0;    ///< The greatest of a stage's lag plus its reach down.
  Index most_up = 0;      ///< The greatest of a stage's rise plus its reach up.
  Index face_planes = 1;  ///< No tile ends within so many planes of a face.

  /// What keeping the faces' planes together may add at either end of a tile.
  Index slack() const { return face_planes - 1; }
  /// The planes that a tile reaches below the slab that it fetches.
  Index depth() const { return most_down + 2 * slack(); }
  /// The planes of the CPU's share that the GPU touches.
  Index seam() const { return most_up + slack(); }

  /// Returns a lean that is enough for both passes.
  Lean joined(const Lean& other) const;
};

/// Gives each stage of a pass the least offsets at which it finds what it reads already written,
/// and overwrites nothing that an earlier stage has yet to read.
class LeanCounter {
 public:
  explicit LeanCounter(std::size_t arrays) : arrays_(arrays) {}

  Offsets add_stage(std::span<const ArrayUse> uses);
  const Lean& lean() const { return lean_; }

 private:
  struct Marks {
    Offsets written;  ///< The offsets of the last stage that wrote the array.
    Offsets free;     ///< A stage needs at least these to overwrite it.
  };

  std::vector<Marks> arrays_;
  Lean lean_;
};

}  // namespace spillway
