#pragma once

#include "kernels/general_sweep.hpp"
#include "kernels/staggered_axis.hpp"

// The kernel for a vector and a symmetric tensor on a staggered grid, each of which changes by the
// other's derivatives. Component a of the vector lies half a cell up along axis a, and component
// (a, b) of the tensor along both, unless they are the same.
namespace spillway {

/// The bits of a cell's mark. Axes are storage axes.
namespace mark {

/// Where this differs between neighbouring cells, a cut parts their components (a, b).
constexpr Label side(int a, int b) {
  return static_cast<Label>(a == b ? 1 : 2 << (3 - a - b));
}

/// Some derivative of the cell along that axis meets a cut.
constexpr Label near_cut(int axis) {
  return static_cast<Label>(16 << axis);
}

inline constexpr Label near_any_cut = near_cut(0) | near_cut(1) | near_cut(2);
/// The kernel leaves this one to the update.
inline constexpr Label spare = 128;

}  // namespace mark

/// By the axis that they are taken along, and then by component.
template <class Real>
using Slopes = Array<Array<Real, 3>, 3>;

/// A layer's profile has a filter's gains and decays for the nodes, those for the midpoints, and
/// then this column: the part of each result that a step takes away.
inline constexpr int sponge_column = 4;

/// Updates some fields in place. `Update` has:
///
///   using Real = ...;
///   static constexpr bool takes_gradient = ...;  // Of the vector; or else the tensor's
///   divergence. static constexpr int outputs = 3;  // They are its first fields, read at their own
///   cell alone. static constexpr int fields = 10;
///   // What is differenced, from the fields at one cell.
///   template <class At> static Real operand(const At& at, int axis, int component);
///   template <class Cell> Array<Real, outputs> operator()(const Cell&, const Slopes<Real>&) const;
///
/// `cell(field, dx, dy, dz)` reads up to one cell further along each axis. If `Cell::is_plain` is
/// false, `cell.faces()` and `cell.mark(dx, dy, dz)` may be called too.
template <class UpdateType, int Radius>
struct StaggeredSweep {
  using Update = UpdateType;
  using Real = typename Update::Real;
  using Results = Array<Real, Update::outputs>;

  static constexpr bool divisible_by_rows = true;
  static constexpr int radius = Radius;

  SweepGrid grid;
  int first_plane;
  int end_plane;
  Array<StaggeredAxis<Real, Radius>, 3> axes;
  Array<Operand, Update::fields> fields;
  Operand marks;  ///< Without any bytes, all are 0.
  Update update;
  Layers<Real> layers;  ///< With a filter for each component.

  /// 1 if that derivative lies on the midpoints along its axis.
  static constexpr int up(int axis, int component) {
    return (axis == component) != Update::takes_gradient ? 1 : 0;
  }

  /// The operand of a derivative, by its offset along the axis.
  template <class Cell>
  SPILLWAY_PORTABLE static auto line_of(const Cell& cell, int axis, int component) {
    return [&cell, axis, component](int k) SPILLWAY_INLINE {
      const auto at = [&](int field) SPILLWAY_INLINE {
        return cell(field, axis == 0 ? k : 0, axis == 1 ? k : 0, axis == 2 ? k : 0);
      };
      return Update::operand(at, axis, component);
    };
  }

  template <class Cell>
  SPILLWAY_PORTABLE Real plain_slope(const Cell& cell, int axis, int component) const {
    return axes[axis].plain(up(axis, component), line_of(cell, axis, component));
  }

  /// `kept` is what the layers' sponges leave.
  template <class Cell>
  SPILLWAY_PORTABLE Results results_at(const Cell& cell, const Slopes<Real>& slopes,
                                       Real kept) const {
    Results results = update(cell, slopes);
    SPILLWAY_UNROLL
    for (int i = 0; i < Update::outputs; ++i) {
      results[i] = without_tiny(kept * results[i]);
    }
    return results;
  }

  SPILLWAY_PORTABLE const Label* marks_in_row(int y, int z) const {
    return marks.bytes.base != nullptr ? marks.plane<Label>(z) + y * grid.pitch : nullptr;
  }

  /// The way for any one cell. Back ends have faster ones for plain cells, with the same bits.
  SPILLWAY_PORTABLE void update_cell(int x, int y, int z) const {
    if (!axes[0].is_updated(x) || !axes[1].is_updated(y) || !axes[2].is_updated(z)) {
      return;
    }
    const AnyCell cell{*this, {x, y, z}};
    const Label own_mark = cell.mark(0, 0, 0);
    const bool is_cut = (own_mark & mark::near_any_cut) != 0;
    Slopes<Real> slopes = is_cut ? cut_slopes(cell, own_mark) : Slopes<Real>{};

    Real kept = 1;
    SPILLWAY_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const int i = cell.place[axis];
      const bool is_whole = (own_mark & mark::near_cut(axis)) == 0;
      if (is_whole && axes[axis].is_plain(i)) {
        SPILLWAY_UNROLL
        for (int component = 0; component < 3; ++component) {
          slopes[axis][component] = plain_slope(cell, axis, component);
        }
      } else if (is_whole) {
        SPILLWAY_UNROLL
        for (int component = 0; component < 3; ++component) {
          slopes[axis][component] =
              axes[axis].closed(i, up(axis, component), line_of(cell, axis, component));
        }
      }
      if (layers.contains(axis, i)) {
        const Layer<Real>& layer = layers.nearest(axis, i);
        SPILLWAY_UNROLL
        for (int component = 0; component < 3; ++component) {
          const int column = 2 * up(axis, component);
          slopes[axis][component] =
              stretched(*layer.profile_at(column, i), *layer.profile_at(column + 1, i),
                        slopes[axis][component],
                        layer.memory_at(axis, x, y, z)[component * layer.filter_stride]);
        }
        kept -= *layer.profile_at(sponge_column, i);
      }
    }
    const Results results = results_at(cell, slopes, kept);
    SPILLWAY_UNROLL
    for (int i = 0; i < Update::outputs; ++i) {
      fields[i].template plane<Real>(z)[y * grid.pitch + x] =
          fields[i].holds(x, y, z) ? results[i] : 0;
    }
  }

 private:
  struct AnyCell {
    static constexpr bool is_plain = false;

    const StaggeredSweep& sweep;
    Array<int, 3> place;

    SPILLWAY_PORTABLE Real operator()(int field, int dx = 0, int dy = 0, int dz = 0) const {
      return read<Real>(sweep.fields[field], dx, dy, dz);
    }

    SPILLWAY_PORTABLE Label mark(int dx, int dy, int dz) const {
      return sweep.marks.bytes.base != nullptr ? read<Label>(sweep.marks, dx, dy, dz) : 0;
    }

    SPILLWAY_PORTABLE unsigned faces() const {
      const SweepGrid& all = sweep.grid;
      return all.faces_at(0, place[0]) | all.faces_at(1, place[1]) | all.faces_at(2, place[2]);
    }

    /// A cell beyond the grid is the last one.
    template <class T>
    SPILLWAY_PORTABLE T read(const Operand& field, int dx, int dy, int dz) const {
      const auto moved = [this](int axis, int offset) SPILLWAY_INLINE {
        return offset == 0 ? place[axis]
                           : smaller(place[axis] + offset * sweep.axes[axis].step,
                                     sweep.grid.extent[axis] - 1);
      };
      return field.plane<T>(moved(2, dz))[moved(1, dy) * sweep.grid.pitch + moved(0, dx)];
    }
  };

  /// Those along the axes on which the cell is near a cut.
  SPILLWAY_PORTABLE Slopes<Real> cut_slopes(const AnyCell& cell, Label own_mark) const {
    Slopes<Real> slopes{};
    SPILLWAY_ROLLED
    for (int number = 0; number < 9; ++number) {
      const int axis = number / 3;
      const int component = number % 3;
      if ((own_mark & mark::near_cut(axis)) == 0) {
        continue;
      }
      const auto side = [&](int k) SPILLWAY_INLINE {
        return cell.mark(axis == 0 ? k : 0, axis == 1 ? k : 0, axis == 2 ? k : 0) &
               mark::side(axis, component);
      };
      const auto line = line_of(cell, axis, component);
      const int i = cell.place[axis];
      if constexpr (Update::takes_gradient) {
        slopes[axis][component] = axes[axis].cut_gradient(i, up(axis, component), line, side);
      } else {
        slopes[axis][component] = axes[axis].cut_divergence(i, up(axis, component), line, side);
      }
    }
    return slopes;
  }
};

}  // namespace spillway
