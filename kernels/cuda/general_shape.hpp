#pragma once

namespace spillway::cuda {

/// Which of the general kernels an update takes, and all that its launches depend on.
struct GeneralShape {
  enum class Way { march, direct, untiled };

  Way way;
  int columns;  ///< Of a block's threads.
  int rows;
  int width = 0;  ///< Of a tile, in cells.
  int longest_march = 0;
};

}  // namespace spillway::cuda
