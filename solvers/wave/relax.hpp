#pragma once

#include "kernels/box.hpp"
#include "kernels/values.hpp"

namespace spillway::wave {

/// Takes a medium's loss into a step, by changing the level before that the step will start from.
/// Each term's memory is the pressure less its slow part, by the trapezoid rule. Term 0 is plain
/// damping, and has none.
template <class Real, int Terms>
struct Relax {
  static constexpr int widest_strip = whole_row;

  Box box;
  Index pitch;
  Array<Real, Terms + 1> forgetting;
  Array<Real, Terms + 1> factors;  ///< On the `strengths`, which may all be one array.
  Array<PlaneRing<const Real>, Terms + 1> strengths;
  Array<PlaneRing<Real>, Terms + 1> levels;  ///< The level before, and then the memories.
  PlaneRing<const Real> pressure;

  struct Strip {
    const Relax& work;
    const Real* pressure;
    Array<const Real*, Terms + 1> strengths;
    Array<Real*, Terms + 1> levels;

    struct Loaded {
      Real pressure;
      Array<Real, Terms + 1> strengths;
      Array<Real, Terms + 1> levels;
    };

    SPILLWAY_PORTABLE Loaded load(int lane) const {
      Loaded loaded{pressure[lane], {}, {}};
      SPILLWAY_UNROLL
      for (int term = 0; term <= Terms; ++term) {
        loaded.strengths[term] = strengths[term][lane];
        loaded.levels[term] = levels[term][lane];
      }
      return loaded;
    }

    SPILLWAY_PORTABLE void store(int lane, const Loaded& loaded) const {
      const Real rise = loaded.pressure - loaded.levels[0];
      Real drag = work.factors[0] * loaded.strengths[0] * rise;
      SPILLWAY_UNROLL
      for (int term = 1; term <= Terms; ++term) {
        const Real change = multiply_add(-work.forgetting[term], loaded.levels[term], rise);
        drag = multiply_add(work.factors[term] * loaded.strengths[term], change, drag);
        levels[term][lane] = without_tiny(loaded.levels[term] + change);
      }
      levels[0][lane] = loaded.levels[0] + drag;
    }

    SPILLWAY_PORTABLE void operator()(int lane) const { store(lane, load(lane)); }
  };

  template <int Width>
  SPILLWAY_PORTABLE Strip strip(int x, int y, int z) const {
    const Index place = y * pitch + x;
    Strip made{*this, pressure.plane(z) + place, {}, {}};
    SPILLWAY_UNROLL
    for (int term = 0; term <= Terms; ++term) {
      made.strengths[term] = strengths[term].plane(z) + place;
      made.levels[term] = levels[term].plane(z) + place;
    }
    return made;
  }
};

}  // namespace spillway::wave
