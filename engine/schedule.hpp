#pragma once

#include "core/range.hpp"

namespace spillway {

/// Which planes each tile of a pass brings in, computes at each stage, and lets go.
///
/// Tiles lean back by `reach` planes a stage, so a tile needs only what earlier tiles have left
/// in two buffers, and nothing is computed twice. Stage 0 computes nothing: it is the planes as
/// they arrive. Where the CPU shares the pass, it takes the trapezoid above a line that rises from
/// `split` by `reach` a stage and so needs nothing from the GPU, which takes all below the line.
struct Schedule {
  enum class Part { whole, below_split, above_split };

  Range domain;  ///< With any ghost planes.
  /// An end with ghosts loses `reach` planes a stage.
  bool ghosts_below = false;
  bool ghosts_above = false;
  Index reach = 1;
  Index stages = 0;
  Index slab = 1;
  Index piece = 1;  ///< The planes of a slab that are fetched or released together.
  Part part = Part::whole;
  Index split = 0;

  /// The planes of this part at a stage.
  Range region(Index stage) const;
  /// The planes that this part reads or writes at any stage.
  Range touched() const;
  /// The planes that the part below the split takes over from the part above.
  Range seam() const;
  /// The sum of all stages' planes.
  Index work() const;
  Index work(Index tile) const;

  Index tiles() const;
  /// Those that fetch planes. The rest only finish what leans back from them.
  Index fetching_tiles() const { return ceil_div(touched().size(), slab); }
  /// Planes that no earlier tile has touched.
  Range fetched(Index tile) const;
  Range computed(Index tile, Index stage) const;
  /// Planes that are final after this tile, and that no later tile touches.
  Range released(Index tile) const;

  Index pieces() const { return ceil_div(slab, piece); }
  Range fetched(Index tile, Index piece_number) const;
  Range released(Index tile, Index piece_number) const;

  /// The planes that a tile reaches below the slab that it fetches.
  Index lean() const { return (stages + 1) * reach; }

  /// The planes from the lowest that is leaving to the highest that is arriving. A slab is computed
  /// while the next, a piece at a time, takes the room that the one before gives up.
  Index planes_in_flight() const { return lean() + 2 * slab + piece; }

  Schedule with(Part new_part, Index new_split) const;

 private:
  Range slab_of(Index tile) const;
  Range piece_of(Range planes, Index bottom, Index piece_number) const;
};

/// The split that gives the part above it the share of the work nearest to `share`.
Index split_for_share(const Schedule& whole, double share);

}  // namespace spillway
