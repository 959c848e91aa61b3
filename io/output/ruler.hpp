#pragma once

#include "io/output/canvas.hpp"

namespace spillway {

inline constexpr int tick_length = 6;

/// The least of 1, 2 or 5 times a power of ten that cuts `length` into no more than `parts`.
double round_step(double length, int parts);

/// One side of a plot, which spans the values from `low` to `high` in so many pixels.
struct Ruler {
  double low;
  double high;
  int pixels;
  bool upright;
  bool reversed;  ///< Whether values fall as the canvas' own x or y rises.

  struct Tick {
    int pixel;
    std::string label;
  };

  /// Counts pixels from the plot's left or top edge.
  int pixel_of(double value) const;
  /// Ticks lie at round values, and are as many as have room for their labels.
  std::vector<Tick> ticks() const;
  int widest_label() const;
  /// Draws it below the plot whose corner is at x, y, or to its left if it is upright.
  void draw(Canvas& canvas, int x, int y) const;
};

}  // namespace spillway
