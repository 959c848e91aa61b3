#pragma once

#include "kernels/transposed_sweep.hpp"
#include "solvers/wave/face_correction.hpp"

// The adjoint field is the derivative by a node's forcing, over the node's share of a cell. Away
// from the layers it then takes the very step that the pressure does.
namespace spillway::wave {

template <class Layer, bool AcrossRows>
struct LayerSpread;
template <class Layer, bool AcrossRows>
struct LayerFilter;

/// The transpose of what a layer absorbs, as a TransposedSweep asks for it. Its nodes owe one part
/// to the first difference of the pressure, and one to the second.
template <class RealType, int Radius>
struct AdjointLayer {
  using Real = RealType;
  static constexpr int radius = Radius;
  static constexpr int parts = 2;
  static constexpr int filters = filters_per_node;

  Box box;
  Box reached_box;
  int axis;
  Range nodes;
  Range reached;
  int end;  ///< The node on the face.
  Index pitch;
  Index columns;
  Index part_stride;
  std::array<Real, Radius> first_weights;
  std::array<Real, Radius> second_weights;
  const Real* profile;
  PlaneRing<const Real> owed;
  PlaneRing<Real> will_owe;
  PlaneRing<Real> memory;
  PlaneRing<const Real> medium;
  PlaneRing<Real> result;

  struct Image {
    int node;
    std::array<Real, parts> signs;
  };

  /// The pressure's odd mirror makes the one part even about the face, and the other odd. Nodes
  /// beyond the layer's inner side owe nothing.
  SPILLWAY_PORTABLE Image image_of(int node) const {
    const auto depth = static_cast<int>(nodes.end - nodes.begin);
    const int inwards = end == 0 ? node : end - node;
    const int own = std::min(std::abs(inwards), depth - 1);
    const Real within = inwards < depth ? 1 : 0;
    return {end == 0 ? own : end - own, {within, inwards < 0 ? -1 : within}};
  }

  template <class At, int Lanes>
  SPILLWAY_PORTABLE void spread(const At& at, const Array<Real, Lanes>& own_medium,
                                Array<Real, Lanes>& value) const {
    const Array<Real, Lanes> centre = at(0, 1);
    Array<Real, Lanes> change{};
    SPILLWAY_UNROLL
    for (int i = 0; i < Radius; ++i) {
      const std::array<Array<Real, Lanes>, 4> near{at(-1 - i, 0), at(1 + i, 0), at(-1 - i, 1),
                                                   at(1 + i, 1)};
      SPILLWAY_UNROLL
      for (int lane = 0; lane < Lanes; ++lane) {
        change[lane] =
            add_pair(std::fma(first_weights[i], near[1][lane] - near[0][lane], change[lane]),
                     -second_weights[i], near[2][lane], centre[lane], near[3][lane]);
      }
    }
    SPILLWAY_UNROLL
    for (int lane = 0; lane < Lanes; ++lane) {
      value[lane] = without_tiny(std::fma(own_medium[lane], change[lane], value[lane]));
    }
  }

  SPILLWAY_PORTABLE std::array<Real, parts> filtered(int node, Real value,
                                                     Triple<Real>& kept) const {
    return LayerProfile<Real>::at(profile, static_cast<int>(nodes.end - nodes.begin),
                                  node - static_cast<int>(nodes.begin))
        .transposed(value, kept);
  }

  template <class Use>
  void spread_as_box_loop(const Use& use) const {
    axis == 0 ? use(LayerSpread<AdjointLayer, true>{reached_box, *this})
              : use(LayerSpread<AdjointLayer, false>{reached_box, *this});
  }

  template <class Use>
  void filter_as_box_loop(const Use& use) const {
    axis == 0 ? use(LayerFilter<AdjointLayer, true>{box, *this})
              : use(LayerFilter<AdjointLayer, false>{box, *this});
  }

  /// Where a stored cell of the layer lies in a plane of its arrays.
  SPILLWAY_PORTABLE Index place_of(int x, int y) const {
    return (axis == 1 ? y - nodes.begin : y) * columns + (axis == 0 ? x - nodes.begin : x);
  }
};

/// `AcrossRows` says that the face is one of x, here and in the next.
template <class Layer, bool AcrossRows>
struct LayerSpread {
  using Real = typename Layer::Real;
  static constexpr int widest_strip = AcrossRows ? 32 : whole_row;

  Box box;
  Layer layer;

  /// What is owed along the axis: the signed values themselves, or the signs and the rows that hold
  /// them.
  template <int Reached>
  struct Owed {
    std::array<std::array<Real, Reached>, Layer::parts> factors;
    std::array<const Real*, AcrossRows ? 1 : Reached> rows;

    SPILLWAY_PORTABLE Real at(int i, int part, int lane, Index part_stride) const {
      if constexpr (AcrossRows) {
        return factors[part][i + lane];
      } else {
        return factors[part][i] * rows[i][part * part_stride + lane];
      }
    }
  };

  template <int Reached>
  SPILLWAY_PORTABLE Owed<Reached> owed_around(int x, int y, int z) const {
    const int node = AcrossRows ? x : (layer.axis == 1 ? y : z);
    const int last = static_cast<int>(layer.reached.end) - 1 + Layer::radius;
    Owed<Reached> owed;
    for (int i = 0; i < Reached; ++i) {
      const auto image = layer.image_of(std::min(node + i - Layer::radius, last));
      const Real* first = layer.owed.plane(!AcrossRows && layer.axis == 2 ? image.node : z) +
                          layer.place_of(AcrossRows ? image.node : x,
                                         !AcrossRows && layer.axis == 1 ? image.node : y);
      owed.rows[AcrossRows ? 0 : i] = first;
      for (int part = 0; part < Layer::parts; ++part) {
        owed.factors[part][i] =
            image.signs[part] * (AcrossRows ? first[part * layer.part_stride] : 1);
      }
    }
    return owed;
  }

  template <int Width>
  SPILLWAY_PORTABLE auto strip(int column, int row, int z) const {
    constexpr int reached = 2 * Layer::radius + 1 + (AcrossRows ? Width - 1 : 0);
    const int x = AcrossRows ? static_cast<int>(layer.reached.begin) + column : column;
    const int y = box.first_row + row;
    return [this, owed = owed_around<reached>(x, y, z),
            medium = layer.medium.plane(z) + y * layer.pitch + x,
            result = layer.result.plane(z) + y * layer.pitch + x](int lane) SPILLWAY_INLINE {
      const auto at = [&](int away, int part) SPILLWAY_INLINE {
        return Array<Real, 1>{owed.at(Layer::radius + away, part, lane, layer.part_stride)};
      };
      Array<Real, 1> value{result[lane]};
      layer.spread(at, Array<Real, 1>{medium[lane]}, value);
      result[lane] = value[0];
    };
  }
};

template <class Layer, bool AcrossRows>
struct LayerFilter {
  using Real = typename Layer::Real;
  static constexpr int widest_strip = AcrossRows ? 32 : whole_row;

  Box box;
  Layer layer;

  template <int Width>
  SPILLWAY_PORTABLE auto strip(int column, int row, int z) const {
    const int x = AcrossRows ? static_cast<int>(layer.nodes.begin) + column : column;
    const int y = box.first_row + row;
    return [this, node = AcrossRows ? x : (layer.axis == 1 ? y : z), next = layer.part_stride,
            values = layer.result.plane(z) + y * layer.pitch + x,
            memory = layer.memory.plane(z) + layer.place_of(x, y),
            will_owe = layer.will_owe.plane(z) + layer.place_of(x, y)](int lane) SPILLWAY_INLINE {
      Triple<Real> kept{memory[lane], memory[next + lane], memory[2 * next + lane]};
      const auto [to_first, to_second] =
          layer.filtered(AcrossRows ? node + lane : node, values[lane], kept);
      SPILLWAY_UNROLL
      for (int filter = 0; filter < Layer::filters; ++filter) {
        memory[filter * next + lane] = kept[filter];
      }
      will_owe[lane] = to_first;
      will_owe[next + lane] = to_second;
    };
  }
};

template <class Real, int Radius>
using AdjointStep = TransposedSweep<PlainStep<Real, Radius>, AdjointLayer<Real, Radius>>;

}  // namespace spillway::wave
