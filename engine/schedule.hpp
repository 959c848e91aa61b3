#pragma once

#include "engine/pass.hpp"

namespace spillway {

/// Which planes each tile of a pass brings in, computes at each stage, and lets go.
///
/// Each stage of a tile ends its lag below the tile's top, so a tile needs only what earlier tiles
/// have left, and nothing is computed twice. Where the CPU has a share, it takes each stage's
/// planes from its rise above `split` up. So it needs nothing from the GPU, which takes the rest.
struct Schedule {
  enum class Part { whole, below_split, above_split };

  Range domain;  ///< With any ghost planes.
  /// An end with ghosts loses planes from stage to stage. An end without is a face of the grid.
  bool ghosts_below = false;
  bool ghosts_above = false;
  Lean lean;
  std::span<const PassStage> stages;  ///< A schedule that only sizes a plan has none.
  Index slab = 1;
  Index piece = 1;  ///< The planes of a slab that are fetched or released together.
  Part part = Part::whole;
  Index split = 0;

  /// The planes that this part finishes.
  Range results() const { return region(lean.last); }
  /// The planes that this part reads or writes at any stage.
  Range touched() const;
  /// The planes that the part below the split takes over from the part above.
  Range seam() const;
  /// The bytes that all its stages move.
  double work() const;
  double work(Index tile) const;

  Index tiles() const;
  /// Those that fetch planes. The rest only finish what leans back from them.
  Index fetching_tiles() const { return ceil_div(touched().size(), slab); }
  /// Planes that no earlier tile has touched.
  Range fetched(Index tile) const;
  Range computed(Index tile, const PassStage& stage) const;
  /// Planes that are final after this tile, and that no later tile touches.
  Range released(Index tile) const;

  Index pieces() const { return ceil_div(slab, piece); }
  Range fetched(Index tile, Index piece_number) const;
  Range released(Index tile, Index piece_number) const;

  /// The planes from the lowest that is leaving to the highest that is arriving. A slab is computed
  /// while the next, a piece at a time, takes the room that the one before gives up.
  Index planes_in_flight() const { return lean.depth() + 2 * slab + piece; }

  Schedule with(Part new_part, Index new_split) const;

 private:
  /// Moves a boundary between tiles or processors out of the planes at a face, onto that face.
  Index clear_of_faces(Index boundary) const;
  /// The planes of this part for a stage with those offsets.
  Range region(Offsets offsets) const;
  Range slab_of(Index tile) const;
  Range piece_of(Range planes, Index bottom, Index piece_number) const;
};

/// The split that gives the part above it the share of the work nearest to `share`.
Index split_for_share(const Schedule& whole, double share);

}  // namespace spillway
