#pragma once

#include "kernels/corrected_sweep.hpp"

namespace spillway {

/// The transpose of a CorrectedSweep whose faces absorb. After the `step`, each layer spreads what
/// its nodes owe to their neighbours along its axis. Each then filters the result, which gives what
/// they will owe in the next step. A `Layer` has:
///
///   Box box, reached_box;  // Its cells, and those that it spreads to, within the sweep's planes.
///   void spread_as_box_loop(use) const;  // Calls `use` with a BoxLoop, as does the next.
///   void filter_as_box_loop(use) const;
template <class Step, class Layer>
struct TransposedSweep {
  static constexpr bool divisible_by_rows = true;

  Step step;
  std::array<Layer, face_count> layers;

  template <class Run>
  void for_each_part(const Run& run) const {
    run(step);
    for (const Layer& layer : layers) {
      if (layer.reached_box.cells() > 0) {
        layer.spread_as_box_loop(run);
      }
    }
    for (const Layer& layer : layers) {
      if (layer.box.cells() > 0) {
        layer.filter_as_box_loop(run);
      }
    }
  }
};

}  // namespace spillway
