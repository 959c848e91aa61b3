#pragma once

#include "kernels/kokkos/launch.hpp"
#include "kernels/stencil.hpp"

namespace spillway::kokkos {

/// Neighbouring cells of a row, moved by one instruction.
template <class T, int Lanes>
struct alignas(sizeof(T) * Lanes) Pack {
  Array<T, Lanes> cells;

  KOKKOS_FORCEINLINE_FUNCTION static Pack at(const T* first) {
    return *reinterpret_cast<const Pack*>(first);
  }
};

/// The stars of one pack of an array, as it marches along z. Its column stays in registers, and its
/// neighbours in the plane come through the cache, so threads never wait for each other.
template <class T, int Lanes, int Radius>
class MarchingStars {
 public:
  using Cells = Pack<T, Lanes>;

  KOKKOS_FORCEINLINE_FUNCTION MarchingStars(const PlaneRing<const T>& array, const Edges& edges,
                                            int x, int y)
      : array_(array), edges_(edges), x_(x), own_(offset_of(y)) {
    SPILLWAY_UNROLL
    for (int i = 0; i < Radius; ++i) {
      south_[i] = offset_of(y - 1 - i);
      north_[i] = offset_of(y + 1 + i);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void start(int first) {
    SPILLWAY_UNROLL
    for (int i = 1; i < column_.size; ++i) {
      column_[i] = own_in(first - 1 - Radius + i);
    }
  }

  /// Moves on to plane `z`, and asks early for what the next plane needs.
  KOKKOS_FORCEINLINE_FUNCTION Array<Star<T, Radius>, Lanes> advance(int z, int last) {
    SPILLWAY_UNROLL
    for (int i = 0; i + 1 < column_.size; ++i) {
      column_[i] = column_[i + 1];
    }
    column_[column_.size - 1] = own_in(std::min(z + 1, last) + Radius);
    const T* plane = array_.plane(z);
    const Line line = line_in(plane);
    Array<Star<T, Radius>, Lanes> stars;
    SPILLWAY_UNROLL
    for (int i = 0; i < Radius; ++i) {
      const Cells south = Cells::at(plane + south_[i]);
      const Cells north = Cells::at(plane + north_[i]);
      SPILLWAY_UNROLL
      for (int lane = 0; lane < Lanes; ++lane) {
        Star<T, Radius>& star = stars[lane];
        star.centre = column_[Radius].cells[lane];
        star.below[0][i] = line[margin + lane - 1 - i];
        star.above[0][i] = line[margin + lane + 1 + i];
        star.below[1][i] = south.cells[lane];
        star.above[1][i] = north.cells[lane];
        star.below[2][i] = column_[Radius - 1 - i].cells[lane];
        star.above[2][i] = column_[Radius + 1 + i].cells[lane];
      }
    }
    return stars;
  }

 private:
  static constexpr int margin = static_cast<int>(round_up(Radius, Lanes));
  using Line = Array<T, Lanes + 2 * margin>;

  KOKKOS_FORCEINLINE_FUNCTION unsigned offset_of(int y) const {
    return static_cast<unsigned>(edges_.fold(1, y) * edges_.layout.pitch + x_);
  }

  KOKKOS_FORCEINLINE_FUNCTION Cells own_in(int z) const {
    return Cells::at(array_.plane(edges_.fold(2, z)) + own_);
  }

  KOKKOS_FORCEINLINE_FUNCTION Line line_in(const T* plane) const {
    Line line{};
    if (x_ < margin || x_ + Lanes + margin > edges_.layout.nx) {
      SPILLWAY_UNROLL
      for (int i = -Radius; i < Lanes + Radius; ++i) {
        line[margin + i] = (plane + own_)[edges_.fold(0, x_ + i) - x_];
      }
      return line;
    }
    SPILLWAY_UNROLL
    for (int i = -margin; i < Lanes + margin; i += Lanes) {
      const Cells pack = i == 0 ? column_[Radius] : Cells::at(plane + own_ + i);
      SPILLWAY_UNROLL
      for (int lane = 0; lane < Lanes; ++lane) {
        line[margin + i + lane] = pack.cells[lane];
      }
    }
    return line;
  }

  const PlaneRing<const T>& array_;
  const Edges& edges_;
  int x_;
  unsigned own_;
  Array<unsigned, Radius> south_{};
  Array<unsigned, Radius> north_{};
  Array<Cells, 2 * Radius + 2> column_{};
};

/// A thread takes 16 bytes of a row through some planes of a Sweep.
template <class Update>
struct SweepMarch {
  using Real = typename Update::Real;
  static constexpr int lanes = 16 / sizeof(Real);
  using Cells = Pack<Real, lanes>;

  Sweep<Update> sweep;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int pack, int y, int first, int end) const {
    const Edges& edges = sweep.edges;
    const int x = pack * lanes;
    const auto offset = static_cast<unsigned>(y * edges.layout.pitch + x);
    MarchingStars<Real, lanes, Update::radius> values(sweep.values, edges, x, y);
    MarchingStars<Label, lanes, Update::radius> labels(sweep.labels, edges, x, y);
    values.start(first);
    if constexpr (Update::labelled) {
      labels.start(first);
    }
    unsigned lane_faces = 0;  // A byte for each lane.
    SPILLWAY_UNROLL
    for (int lane = 0; lane < lanes; ++lane) {
      lane_faces |= (edges.faces_at(0, x + lane) | edges.faces_at(1, y)) << (8 * lane);
    }
    for (int z = first; z < end; ++z) {
      Points points = inputs_at(z, offset);
      take(values.advance(z, end - 1), &PointOf<Update>::value, points);
      if constexpr (Update::labelled) {
        take(labels.advance(z, end - 1), &PointOf<Update>::label, points);
      }
      const unsigned faces = lane_faces | edges.faces_at(2, z) * 0x01010101U;
      // An update is much faster where the compiler can see that it meets no face.
      *reinterpret_cast<Cells*>(sweep.result.plane(z) + offset) =
          faces == 0 ? updated(points, 0) : updated(points, faces);
    }
  }

 private:
  using Points = Array<PointOf<Update>, lanes>;

  KOKKOS_FORCEINLINE_FUNCTION Points inputs_at(int z, unsigned offset) const {
    Points points{};
    if constexpr (Update::inputs > 0) {
      SPILLWAY_UNROLL
      for (int i = 0; i < Update::inputs; ++i) {
        const Cells input = Cells::at(sweep.inputs[i].plane(z) + offset);
        SPILLWAY_UNROLL
        for (int lane = 0; lane < lanes; ++lane) {
          points[lane].input[i] = input.cells[lane];
        }
      }
    }
    return points;
  }

  template <class Stars>
  KOKKOS_FORCEINLINE_FUNCTION static void take(const Array<Stars, lanes>& stars,
                                               Stars PointOf<Update>::*member, Points& points) {
    SPILLWAY_UNROLL
    for (int lane = 0; lane < lanes; ++lane) {
      points[lane].*member = stars[lane];
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Cells updated(Points& points, unsigned faces) const {
    Cells result;
    SPILLWAY_UNROLL
    for (int lane = 0; lane < lanes; ++lane) {
      points[lane].faces = faces >> (8 * lane) & 0xFFU;
      result.cells[lane] = sweep.update(points[lane]);
    }
    return result;
  }
};

template <class Update>
void run(const Sweep<Update>& sweep, const Executor& space) {
  constexpr bool light = Update::radius == 1 && !Update::labelled && Update::inputs == 0;
  const Layout& layout = sweep.edges.layout;
  const auto packs = static_cast<int>(ceil_div(layout.nx, SweepMarch<Update>::lanes));
  for_each_march<light ? 4 : 2>(space, {packs, layout.ny, sweep.planes},
                                Update::radius > 2 ? 64 : 32, SweepMarch<Update>{sweep});
}

}  // namespace spillway::kokkos
