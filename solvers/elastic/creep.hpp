#pragma once

#include "kernels/box.hpp"
#include "kernels/values.hpp"

// Takes a medium's loss into a step, by changing the stresses that the step will start from. Each
// term of a Relaxation remembers the slow part of each stress, and creeps under the rest, by the
// trapezoid rule. A term's strength is the part of that rest which it relieves in a step.
namespace spillway::elastic {

/// For the pressure, yy and zz. The first creeps in bulk, and their deviations from it in shear.
template <class Real, int Terms>
struct NormalCreep {
  static constexpr int widest_strip = whole_row;

  Box box;
  Index pitch;
  Array<Real, Terms> forgetting;
  Array<Real, Terms> factors;  ///< On the strengths, which may be the same arrays for all terms.
  Array<Array<PlaneRing<const Real>, 2>, Terms> strengths;  ///< In bulk, and in shear.
  Array<Array<PlaneRing<Real>, 3>, Terms + 1> levels;  ///< The stresses, and then the memories.

  struct Strip {
    const NormalCreep& work;
    Array<Array<const Real*, 2>, Terms> strengths;
    Array<Array<Real*, 3>, Terms + 1> levels;

    SPILLWAY_PORTABLE void operator()(int lane) const {
      Array<Array<Real, 3>, Terms + 1> held;
      SPILLWAY_UNROLL
      for (int i = 0; i < 3 * (Terms + 1); ++i) {
        held[i / 3][i % 3] = levels[i / 3][i % 3][lane];
      }
      Array<Real, 3> relief{};
      SPILLWAY_UNROLL
      for (int term = 0; term < Terms; ++term) {
        const Real squeeze = held[0][0] - held[term + 1][0];
        const Real in_bulk = work.factors[term] * strengths[term][0][lane] * squeeze;
        const Real shear = work.factors[term] * strengths[term][1][lane];
        SPILLWAY_UNROLL
        for (int i = 0; i < 3; ++i) {
          const Real rest = held[0][i] - held[term + 1][i];
          relief[i] += i == 0 ? in_bulk : multiply_add(shear, rest + squeeze, -in_bulk);
          held[term + 1][i] =
              without_tiny(multiply_add(work.forgetting[term], rest, held[term + 1][i]));
        }
      }
      SPILLWAY_UNROLL
      for (int i = 0; i < 3 * (Terms + 1); ++i) {
        levels[i / 3][i % 3][lane] = i < 3 ? held[0][i] - relief[i] : held[i / 3][i % 3];
      }
    }
  };

  template <int Width>
  SPILLWAY_PORTABLE Strip strip(int x, int y, int z) const {
    Strip made{*this, {}, {}};
    SPILLWAY_UNROLL
    for (int i = 0; i < 2 * Terms; ++i) {
      made.strengths[i / 2][i % 2] = strengths[i / 2][i % 2].plane(z) + y * pitch + x;
    }
    SPILLWAY_UNROLL
    for (int i = 0; i < 3 * (Terms + 1); ++i) {
      made.levels[i / 3][i % 3] = levels[i / 3][i % 3].plane(z) + y * pitch + x;
    }
    return made;
  }
};

/// For one shear stress, which takes the mean strength of the four nodes around its edge.
template <class Real, int Terms>
struct ShearCreep {
  static constexpr int widest_strip = whole_row;

  Box box;
  Index pitch;
  Array<Real, Terms> forgetting;
  Array<Real, Terms> factors;
  Array<Array<int, 3>, 2> sides;  ///< The offsets of the next node, along the edge's two normals.
  Array<PlaneRing<const Real>, Terms> strengths;
  Array<PlaneRing<Real>, Terms + 1> levels;

  struct Strip {
    const ShearCreep& work;
    Array<Array<const Real*, 4>, Terms> strengths;
    Array<Real*, Terms + 1> levels;

    struct Loaded {
      Array<Real, Terms> strengths;
      Array<Real, Terms + 1> levels;
    };

    SPILLWAY_PORTABLE Loaded load(int lane) const {
      Loaded loaded{{}, {levels[0][lane]}};
      SPILLWAY_UNROLL
      for (int term = 0; term < Terms; ++term) {
        const auto& nodes = strengths[term];
        loaded.strengths[term] =
            ((nodes[0][lane] + nodes[3][lane]) + (nodes[1][lane] + nodes[2][lane])) / 4;
        loaded.levels[term + 1] = levels[term + 1][lane];
      }
      return loaded;
    }

    SPILLWAY_PORTABLE void store(int lane, const Loaded& loaded) const {
      Real relief = 0;
      SPILLWAY_UNROLL
      for (int term = 0; term < Terms; ++term) {
        const Real rest = loaded.levels[0] - loaded.levels[term + 1];
        relief = multiply_add(work.factors[term] * loaded.strengths[term], rest, relief);
        levels[term + 1][lane] =
            without_tiny(multiply_add(work.forgetting[term], rest, loaded.levels[term + 1]));
      }
      levels[0][lane] = loaded.levels[0] - relief;
    }

    SPILLWAY_PORTABLE void operator()(int lane) const { store(lane, load(lane)); }
  };

  template <int Width>
  SPILLWAY_PORTABLE Strip strip(int x, int y, int z) const {
    Strip made{*this, {}, {}};
    SPILLWAY_UNROLL
    for (int i = 0; i < 4 * Terms; ++i) {
      const auto offset = [&](int axis) SPILLWAY_INLINE {
        return i % 2 * sides[0][axis] + i / 2 % 2 * sides[1][axis];
      };
      made.strengths[i / 4][i % 4] =
          strengths[i / 4].plane(z + offset(2)) + (y + offset(1)) * pitch + x + offset(0);
    }
    SPILLWAY_UNROLL
    for (int i = 0; i <= Terms; ++i) {
      made.levels[i] = levels[i].plane(z) + y * pitch + x;
    }
    return made;
  }
};

}  // namespace spillway::elastic
