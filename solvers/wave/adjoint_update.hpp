#pragma once

#include "solvers/wave/faces.hpp"

// The adjoint field is the derivative by a node's forcing, over the node's share of a cell. Away
// from the layers it then takes the very step that the pressure does.
namespace spillway::wave {

/// The nodes of a layer, or of the model beside it, as the two kernels of its adjoint see them.
struct AdjointLayer {
  Box box;
  int axis;
  int first;    ///< The box's first node along the axis.
  Range nodes;  ///< The layer's.
  bool is_low;
  Index pitch;
  Box layer;  ///< Its own cells.

  /// The stored cell at a place in the box.
  SPILLWAY_PORTABLE Triple<int> cell_at(int column, int row, int z) const {
    return {axis == 0 ? first + column : column, box.first_row + row, z};
  }
};

/// Filters the adjoint field at each node of a layer. `AcrossRows` says that the face is one of x.
template <class Real, bool AcrossRows>
struct AdjointFilter : AdjointLayer {
  static constexpr int widest_strip = AcrossRows ? 32 : whole_row;

  const Real* profile;
  PlaneRing<const Real> field;
  PlaneRing<Real> memory;
  PlaneRing<Real> owed;  ///< [to p', to p''][row][column]

  template <int Width>
  SPILLWAY_PORTABLE auto strip(int column, int row, int z) const {
    const Triple<int> cell = cell_at(column, row, z);
    const int node = (AcrossRows ? cell[0] : (axis == 1 ? cell[1] : z)) - first;
    const Index place = Index{row} * box.columns + column;
    return [=, table = profile, depth = static_cast<int>(nodes.size()), next = box.plane_cells(),
            values = field.plane(z) + cell[1] * pitch + cell[0], kept_at = memory.plane(z) + place,
            owed_at = owed.plane(z) + place](int lane) SPILLWAY_INLINE {
      Triple<Real> kept{kept_at[lane], kept_at[next + lane], kept_at[2 * next + lane]};
      const std::array<Real, 2> parts =
          LayerProfile<Real>::at(table, depth, AcrossRows ? node + lane : node)
              .transposed(values[lane], kept);
      SPILLWAY_UNROLL
      for (int filter = 0; filter < filters_per_node; ++filter) {
        kept_at[filter * next + lane] = kept[filter];
      }
      owed_at[lane] = parts[0];
      owed_at[next + lane] = parts[1];
    };
  }
};

/// Adds the transposed differences of what a layer's nodes owe to the nodes that they were taken
/// of.
template <class Real, int Radius, bool AcrossRows>
struct AdjointSpread : AdjointLayer {
  static constexpr int widest_strip = AcrossRows ? 32 : whole_row;

  std::array<Real, Radius> first_weights;  ///< Away from the face.
  std::array<Real, Radius> second_weights;
  PlaneRing<const Real> owed;
  PlaneRing<const Real> medium;
  PlaneRing<Real> result;

  /// `owed_at(node, part)` gives what a node of the layer owes.
  template <class Owed>
  SPILLWAY_PORTABLE Real change_at(int node, const Owed& owed_at) const {
    const auto depth = static_cast<int>(nodes.size());
    const auto end = static_cast<int>(is_low ? 0 : nodes.end - 1);
    const int way = is_low ? 1 : -1;
    const int own = way * (node - end);
    // The pressure's odd mirror makes the one part even about the face, and the other odd.
    const auto at = [&](int away, int part) SPILLWAY_INLINE {
      const int from_face = own + away;
      const Real value = owed_at(end + way * std::min(std::abs(from_face), depth - 1), part);
      return from_face >= depth ? 0 : (part == 1 && from_face < 0 ? -value : value);
    };
    const Real centre = at(0, 1);
    Real slope = 0;
    Real curvature = 0;
    SPILLWAY_UNROLL
    for (int i = 0; i < Radius; ++i) {
      slope = std::fma(first_weights[i], at(1 + i, 0) - at(-1 - i, 0), slope);
      curvature = add_pair(curvature, second_weights[i], at(-1 - i, 1), centre, at(1 + i, 1));
    }
    return slope - curvature;
  }

  template <int Width>
  SPILLWAY_PORTABLE auto strip(int column, int row, int z) const {
    const Triple<int> cell = cell_at(column, row, z);
    const Index place = cell[1] * pitch + cell[0];
    return [this, cell, factors = medium.plane(z) + place,
            results = result.plane(z) + place](int lane) SPILLWAY_INLINE {
      const Box& own = layer;
      const auto begin = static_cast<int>(nodes.begin);
      const auto owed_at = [&](int node, int part) SPILLWAY_INLINE {
        const Index before = part * own.plane_cells();
        if constexpr (AcrossRows) {
          return owed.plane(cell[2])[before + cell[1] * own.columns + (node - begin)];
        } else {
          const bool is_y = axis == 1;
          return owed.plane(
              is_y ? cell[2]
                   : node)[before + (is_y ? node - begin : cell[1]) * own.columns + cell[0] + lane];
        }
      };
      const int node = AcrossRows ? cell[0] + lane : (axis == 1 ? cell[1] : cell[2]);
      results[lane] =
          without_tiny(std::fma(factors[lane], change_at(node, owed_at), results[lane]));
    };
  }
};

/// Adds two steps to the sums. A step's second difference in time is the medium times all that the
/// medium multiplies: the Laplacian, the layers' terms and the sources.
template <class Real, bool Images>
struct Correlate {
  static constexpr int widest_strip = whole_row;
  static constexpr int sum_count = Images ? 3 : 1;

  Box box;
  Index pitch;
  std::array<PlaneRing<const Real>, 4> tape;
  std::array<PlaneRing<const Real>, 2> adjoints;  ///< Those of the earlier step and of the later.
  std::array<PlaneRing<Real>, sum_count> sums;

  struct Strip {
    std::array<const Real*, 4> tape;
    std::array<const Real*, 2> adjoints;
    std::array<Real*, sum_count> sums;

    SPILLWAY_PORTABLE std::array<Real, sum_count> load(int lane) const {
      std::array<Real, sum_count> own{};
      SPILLWAY_UNROLL
      for (int sum = 0; sum < sum_count; ++sum) {
        own[sum] = sums[sum][lane];
      }
      SPILLWAY_UNROLL
      for (int step = 1; step >= 0; --step) {
        const Real pressure = tape[step + 1][lane];
        const Real adjoint = adjoints[step][lane];
        own[0] = std::fma(
            adjoint, (tape[step + 2][lane] - pressure) - (pressure - tape[step][lane]), own[0]);
        if constexpr (Images) {
          own[1] = std::fma(adjoint, pressure, own[1]);
          own[2] = std::fma(pressure, pressure, own[2]);
        }
      }
      return own;
    }

    SPILLWAY_PORTABLE void store(int lane, const std::array<Real, sum_count>& own) const {
      SPILLWAY_UNROLL
      for (int sum = 0; sum < sum_count; ++sum) {
        sums[sum][lane] = without_tiny(own[sum]);
      }
    }

    SPILLWAY_PORTABLE void operator()(int lane) const { store(lane, load(lane)); }
  };

  template <int Width>
  SPILLWAY_PORTABLE Strip strip(int x, int y, int z) const {
    const auto in = [&](const auto& ring) SPILLWAY_INLINE { return ring.plane(z) + y * pitch + x; };
    Strip made{{in(tape[0]), in(tape[1]), in(tape[2]), in(tape[3])},
               {in(adjoints[0]), in(adjoints[1])},
               {}};
    SPILLWAY_UNROLL
    for (int sum = 0; sum < sum_count; ++sum) {
      made.sums[sum] = in(sums[sum]);
    }
    return made;
  }
};

/// Turns that first sum into the derivative by the root of the medium, but for a factor of 2.
template <class Real>
struct WeighGradient {
  static constexpr int widest_strip = 32;

  Box box;
  Edges edges;  ///< A node on a watched face has half a cell.
  PlaneRing<const Real> medium;
  PlaneRing<Real> sum;

  template <int Width>
  SPILLWAY_PORTABLE auto strip(int x, int y, int z) const {
    return [this, x, y, z](int lane) SPILLWAY_INLINE {
      const auto part = [this](int axis, int i) SPILLWAY_INLINE {
        return edges.faces_at(axis, i) != 0 ? Real{0.5} : Real{1};
      };
      const Index place = y * edges.pitch() + x + lane;
      const Real own = medium.plane(z)[place];
      Real& value = sum.plane(z)[place];
      value = part(0, x + lane) * part(1, y) * part(2, z) * value / (own * std::sqrt(own));
    };
  }
};

}  // namespace spillway::wave
