#pragma once

#include "core/layout.hpp"
#include "core/plane_ring.hpp"
#include "kernels/box.hpp"
#include "kernels/values.hpp"
#include "solvers/multigrid/voxel_set.hpp"

// The kernels that carry values between voxels and aggregates. They work on patches, the parts of
// aggregates in one plane, so that any tile or rank can take any planes.
namespace spillway::multigrid {

/// The patch of a voxel that takes no correction.
inline constexpr Label no_patch = 255;

/// The sums over each square that steer conjugate gradients: the trial's and the last move's
/// products with the residual, first of the best field and then of the trial.
inline constexpr int product_count = 4;

struct PatchMap {
  Layout layout;
  int squares_across;
  PlaneRing<const Label> patches;  ///< Each voxel's, among those of its square.
  /// Where each square's patches start among a plane's values, and then where the last ends.
  PlaneRing<const double> firsts;

  constexpr int square_rows() const { return static_cast<int>(ceil_div(layout.ny, block_side)); }
  constexpr Index squares() const { return Index{squares_across} * square_rows(); }
};

/// The box has whole rows, with their padding.
struct MaskLabels {
  static constexpr int widest_strip = 1;

  Box box;
  PlaneRing<const Label> patches;
  PlaneRing<const Label> labels;
  PlaneRing<Label> result;
  Label blank;

  template <int Width>
  SPILLWAY_PORTABLE auto strip(int x, int y, int z) const {
    return [this, z, place = Index{y} * box.columns + x](int /*lane*/) SPILLWAY_INLINE {
      result.plane(z)[place] = patches.plane(z)[place] != no_patch ? labels.plane(z)[place] : blank;
    };
  }
};

/// Opens a cycle. It moves the best field on, and starts the trial from that and the aggregates'
/// correction.
template <class Real>
struct Correct {
  static constexpr int widest_strip = whole_row;

  Box box;
  PatchMap map;
  PlaneRing<const double> corrections;
  PlaneRing<Real> trial;
  PlaneRing<Real> best;
  PlaneRing<Real> move;
  bool restarts;  ///< The trial becomes the best field, whatever that and the move hold.
  Real gain;
  Real momentum;

  struct Loaded {
    Real trial;
    Real best;
    Real move;
    Label patch;
  };

  struct Strip {
    const Correct& work;
    int x;
    const Label* patches;
    const double* firsts;
    const double* corrections;
    Real* trial;
    Real* best;
    Real* move;

    SPILLWAY_PORTABLE Loaded load(int i) const { return {trial[i], best[i], move[i], patches[i]}; }

    SPILLWAY_PORTABLE void store(int i, const Loaded& cell) const {
      const Real step = multiply_add(work.gain, cell.trial - cell.best, work.momentum * cell.move);
      const Real next = work.restarts ? cell.trial : cell.best + step;
      Real correction = 0;
      if (cell.patch != no_patch) {
        const auto first = static_cast<int>(firsts[(x + i) / block_side]);
        correction = static_cast<Real>(corrections[first + cell.patch]);
      }
      move[i] = work.restarts ? 0 : without_tiny(step);
      best[i] = without_tiny(next);
      trial[i] = without_tiny(next + correction);
    }

    SPILLWAY_PORTABLE void operator()(int i) const { store(i, load(i)); }
  };

  template <int Width>
  SPILLWAY_PORTABLE Strip strip(int x, int y, int z) const {
    const Index place = y * map.layout.pitch + x;
    return {*this,
            x,
            map.patches.plane(z) + place,
            map.firsts.plane(z) + Index{y / block_side} * map.squares_across,
            corrections.plane(z),
            trial.plane(z) + place,
            best.plane(z) + place,
            move.plane(z) + place};
  }
};

/// Sums a field over each patch, and its products over each square. It may leave out either.
template <class Real>
struct SumSquares {
  Range planes;
  PatchMap map;
  PlaneRing<const Real> values;
  PlaneRing<double> patch_sums;
  PlaneRing<const Real> trial;
  PlaneRing<const Real> best;
  PlaneRing<const Real> move;
  PlaneRing<double> products;  ///< [square][product]
  int first_product;

  constexpr Index size() const { return planes.size() * map.squares(); }

  SPILLWAY_PORTABLE void operator()(Index item) const {
    const auto z = static_cast<int>(planes.begin + item / map.squares());
    const auto square = static_cast<int>(item % map.squares());
    const int x = square % map.squares_across * block_side;
    const int y = square / map.squares_across * block_side;
    double* sums = nullptr;
    if (patch_sums.base != nullptr) {
      const double* firsts = map.firsts.plane(z) + square;
      sums = patch_sums.plane(z) + static_cast<int>(firsts[0]);
      for (int patch = 0; patch < static_cast<int>(firsts[1] - firsts[0]); ++patch) {
        sums[patch] = 0;
      }
    }
    Array<double, 2> own{};
    for (int row = y; row < y + block_side && row < map.layout.ny; ++row) {
      add_row(z, row * map.layout.pitch + x, map.layout.nx - x, sums, own);
    }
    if (products.base != nullptr) {
      double* kept = products.plane(z) + Index{square} * product_count + first_product;
      kept[0] = own[0];
      kept[1] = own[1];
    }
  }

 private:
  SPILLWAY_PORTABLE void add_row(int z, Index first, int cells, double* sums,
                                 Array<double, 2>& own) const {
    // All the loads come first, so that a GPU has them in flight together.
    Array<Label, block_side> patch{};
    Array<double, block_side> value{};
    SPILLWAY_UNROLL
    for (int i = 0; i < block_side; ++i) {
      const Index place = first + (i < cells ? i : 0);
      patch[i] = i < cells ? map.patches.plane(z)[place] : no_patch;
      value[i] = values.plane(z)[place];
      value[i] = patch[i] != no_patch ? value[i] : 0;
      if (products.base != nullptr) {
        own[0] += value[i] * (trial.plane(z)[place] - best.plane(z)[place]);
        own[1] += value[i] * move.plane(z)[place];
      }
    }
    Label present = no_patch;
    double run = 0;
    SPILLWAY_UNROLL
    for (int i = 0; i <= block_side; ++i) {
      const Label next = i < block_side ? patch[i % block_side] : no_patch;
      if (next != present && present != no_patch && sums != nullptr) {
        sums[present] += run;
      }
      run = (next == present ? run : 0) + value[i % block_side];
      present = next;
    }
  }
};

/// Adds up the products of each row of squares, and puts them at the start of a plane's values.
struct SumProducts {
  Range planes;
  PatchMap map;
  PlaneRing<const double> products;
  PlaneRing<double> sums;

  constexpr int per_plane() const { return product_count * map.square_rows(); }
  constexpr Index size() const { return planes.size() * per_plane(); }

  SPILLWAY_PORTABLE void operator()(Index item) const {
    const auto z = static_cast<int>(planes.begin + item / per_plane());
    const Index place = item % per_plane();
    const double* first = products.plane(z) +
                          place / product_count * product_count * map.squares_across +
                          place % product_count;
    double sum = 0;
    for (Index square = 0; square < map.squares_across; ++square) {
      sum += first[square * product_count];
    }
    sums.plane(z)[place] = sum;
  }
};

}  // namespace spillway::multigrid
