#pragma once

#include "solvers/maxwell/media.hpp"

// Yee's scheme. E lies on the cells' edges and H on their faces, half a step later. Components are
// along the storage axes.
namespace spillway::maxwell {

template <int Count, int More>
constexpr Array<Reach, Count + More> joined(const Array<Reach, Count>& first,
                                            const Array<Reach, More>& more) {
  Array<Reach, Count + More> all{};
  for (int i = 0; i < all.size; ++i) {
    all[i] = i < Count ? first[i] : more[i - Count];
  }
  return all;
}

/// The curl of a field, whose neighbours lie one cell `Towards` the low or the high faces. The
/// inputs are the field that is updated, the field that is curled, and the medium.
template <class Real, int Towards>
struct Curl {
  enum Input { own = 0, curled = 3, medium = 6 };

  static constexpr auto reads() {
    const auto across = [](Array<int, 3> axes) {
      return Towards < 0 ? Reach{axes, {}} : Reach{{}, axes};
    };
    return Array{Reach{},           Reach{},           Reach{},
                 across({0, 1, 1}), across({1, 0, 1}), across({1, 1, 0})};
  }

  /// Turn a neighbour less the own cell into a derivative, with the factors and signs of the step.
  Array<Real, 3> weights;

  template <class Cell>
  SPILLWAY_PORTABLE Real operator()(const Cell& cell, int axis) const {
    const auto difference = [&](int along, int filter, int component) SPILLWAY_INLINE {
      const int input = curled + component;
      const Real neighbour =
          cell(input, along == 0 ? Towards : 0, along == 1 ? Towards : 0, along == 2 ? Towards : 0);
      return cell.stretched(along, filter, neighbour - cell(input));
    };
    const int next = (axis + 1) % 3;
    const int last = (axis + 2) % 3;
    // No product is fused, so that terms which are alike cancel exactly.
    return weights[next] * difference(next, 0, last) - weights[last] * difference(last, 1, next);
  }
};

/// What an edge does with what drives it.
template <class Real>
struct Edge {
  Real gain;  ///< 1 / inertia
  Real drag;

  /// From the four cells around it, which `dielectric_at(offset)` gives.
  template <class DielectricAt>
  SPILLWAY_PORTABLE static Edge along(int axis, const DielectricAt& dielectric_at) {
    return {
        1 / edge_mean(axis,
                      [&](Array<int, 3> at) SPILLWAY_INLINE { return dielectric_at(at).inertia; }),
        edge_mean(axis, [&](Array<int, 3> at) SPILLWAY_INLINE { return dielectric_at(at).drag; })};
  }

  template <class Media, class Cell>
  SPILLWAY_PORTABLE static Edge along(int axis, const Media& media, const Cell& cell, int input) {
    return along(
        axis, [&](Array<int, 3> at) SPILLWAY_INLINE { return media.dielectric(cell, input, at); });
  }
};

/// A face has the harmonic mean of the permeabilities on its two sides, since B crosses it.
template <class ReluctivityAt>
SPILLWAY_PORTABLE auto face_gain(int axis, const ReluctivityAt& reluctivity_at) {
  const Array below{axis == 0 ? -1 : 0, axis == 1 ? -1 : 0, axis == 2 ? -1 : 0};
  return (reluctivity_at(Array{0, 0, 0}) + reluctivity_at(below)) / 2;
}

/// Ampere's law.
template <class Media>
struct ElectricUpdate {
  using Real = typename Media::Real;
  using Inputs = Curl<Real, -1>;
  using Medium = Array<Real, 6>;  ///< The edges' gains, and then their drags.
  static constexpr auto reads() { return joined(Inputs::reads(), Media::dielectric_reads()); }
  static constexpr int outputs = 3;
  static constexpr int filters = 2;

  Inputs curl;
  Media media;
  Real drag_factor;  ///< 0 where the poles' stages have applied the drag, or else 1.

  template <class Cell>
  SPILLWAY_PORTABLE Medium medium(const Cell& cell) const {
    Medium edges{};
    SPILLWAY_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const auto edge = Edge<Real>::along(axis, media, cell, Inputs::medium);
      edges[axis] = edge.gain;
      edges[3 + axis] = drag_factor * edge.drag;
    }
    return edges;
  }

  template <class Cell>
  SPILLWAY_PORTABLE Array<Real, 3> operator()(const Cell& cell, const Medium& edges) const {
    const auto updated = [&](int axis) SPILLWAY_INLINE {
      const Real before = cell(Inputs::own + axis);
      const Real drive = multiply_add(-edges[3 + axis], before, curl(cell, axis));
      return without_tiny(multiply_add(edges[axis], drive, before));
    };
    return {updated(0), updated(1), updated(2)};
  }
};

/// Faraday's law.
template <class Media>
struct MagneticUpdate {
  using Real = typename Media::Real;
  using Inputs = Curl<Real, 1>;
  using Medium = Array<Real, 3>;
  static constexpr auto reads() { return joined(Inputs::reads(), Media::magnetic_reads()); }
  static constexpr int outputs = 3;
  static constexpr int filters = 2;

  Inputs curl;
  Media media;

  template <class Cell>
  SPILLWAY_PORTABLE Medium medium(const Cell& cell) const {
    const auto at = [&](Array<int, 3> offset)
                        SPILLWAY_INLINE { return media.reluctivity(cell, Inputs::medium, offset); };
    return {face_gain(0, at), face_gain(1, at), face_gain(2, at)};
  }

  template <class Cell>
  SPILLWAY_PORTABLE Array<Real, 3> operator()(const Cell& cell, const Medium& gains) const {
    const auto updated = [&](int axis) SPILLWAY_INLINE {
      return without_tiny(multiply_add(gains[axis], curl(cell, axis), cell(Inputs::own + axis)));
    };
    return {updated(0), updated(1), updated(2)};
  }
};

}  // namespace spillway::maxwell
