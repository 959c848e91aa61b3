#pragma once

#include "core/plane_ring.hpp"
#include "kernels/axis.hpp"
#include "kernels/layers.hpp"

// The kernel for any number of fields. Nothing here, or in kernels/cuda/general.cuh, may use a
// standard header, so that NVRTC can compile it.
namespace spillway {

/// The cells of one field that an update reads, as offsets along the storage axes.
struct Reach {
  Array<int, 3> down{};
  Array<int, 3> up{};
  bool corners = false;  ///< Whether it reads cells that are offset along several axes at once.
  bool labels = false;   ///< Whether the field holds labels, and not real numbers.

  /// So many cells each way along each axis.
  static constexpr Reach star(int radius) {
    return {{radius, radius, radius}, {radius, radius, radius}};
  }

  static constexpr Reach box(int radius) { return {star(radius).down, star(radius).up, true}; }

  constexpr Reach of_labels() const { return {down, up, corners, true}; }

  constexpr int along(int axis) const { return down[axis] + up[axis]; }
  constexpr bool is_own_cell() const { return along(0) + along(1) + along(2) == 0; }

  constexpr bool contains(int dx, int dy, int dz) const {
    const int offset_axes = (dx != 0 ? 1 : 0) + (dy != 0 ? 1 : 0) + (dz != 0 ? 1 : 0);
    return -down[0] <= dx && dx <= up[0] && -down[1] <= dy && dy <= up[1] && -down[2] <= dz &&
           dz <= up[2] && (corners || offset_axes <= 1);
  }
};

/// The stored cells, which every field of a sweep has.
struct SweepGrid {
  Array<int, 3> extent;
  Index pitch;
  unsigned watched_faces;
  // These three are by the user's axes.
  Array<int, 3> storage_axis;
  Array<double, 3> first_position;
  Array<double, 3> spacing;

  SPILLWAY_PORTABLE unsigned faces_at(int axis, int i) const {
    const unsigned touched = (i == 0 ? 1U : 0U) | (i == extent[axis] - 1 ? 2U : 0U);
    return (touched << (2 * axis)) & watched_faces;
  }
};

/// One field of a sweep.
struct Operand {
  PlaneRing<unsigned char> bytes;
  Array<Axis, 3> axes;

  template <class T>
  SPILLWAY_PORTABLE T* plane(int z) const {
    return reinterpret_cast<T*>(bytes.plane(z));
  }

  /// The value of a cell that may lie beyond the faces of those axes that have a bit.
  template <class T, unsigned Axes = 7>
  SPILLWAY_PORTABLE T folded(Index pitch, int x, int y, int z) const {
    const Axis::Image column = (Axes & 1U) != 0 ? axes[0].fold(x) : Axis::Image{x, false};
    const Axis::Image row = (Axes & 2U) != 0 ? axes[1].fold(y) : Axis::Image{y, false};
    const Axis::Image level = (Axes & 4U) != 0 ? axes[2].fold(z) : Axis::Image{z, false};
    const T value = plane<T>(level.index)[row.index * pitch + column.index];
    return (column.negated != row.negated) != level.negated ? static_cast<T>(-value) : value;
  }

  /// Between nodes there is one value fewer than is stored. The last lies beyond the face, and is
  /// 0.
  SPILLWAY_PORTABLE bool holds(int x, int y, int z) const { return x < held_in_row(y, z); }

  SPILLWAY_PORTABLE int held_in_row(int y, int z) const {
    const int planes = axes[2].ends == Axis::Ends::ghosts ? z + 1 : axes[2].count;
    const int columns = y < axes[1].count ? axes[0].count : 0;
    return z < planes ? columns : 0;
  }
};

template <class Update>
concept WatchesFaces = Update::watches_faces;

template <class Update>
concept HasMedium = requires {
  typename Update::Medium;
};

/// Applies an update to every cell of some planes. `Update` has:
///
///   using Real = ...;
///   static constexpr auto reads() { return Array{Reach::star(1), Reach{}}; }
///   static constexpr int outputs = 2;
///   template <class Cell> SPILLWAY_PORTABLE Array<Real, outputs> operator()(const Cell&) const;
///
/// An output may be an input that is read at its own cell alone. An update may also have:
///
///   static constexpr bool watches_faces = true;  // It reads `cell.faces`.
///   static constexpr int filters = 2;  // Its calls of `cell.stretched` for each axis.
///   using Medium = Array<Real, 6>;
///   template <class Cell> SPILLWAY_PORTABLE Medium medium(const Cell&) const;
///
/// The medium is then the second argument of its call. If the update reads labels, its medium must
/// depend on those alone, since cells with like labels share one.
template <class UpdateType>
struct GeneralSweep {
  using Update = UpdateType;
  using Real = typename Update::Real;

  static constexpr bool divisible_by_rows = true;
  static constexpr int input_count = decltype(Update::reads())::size;
  static constexpr int filters = LayersOf<Update>::filters;

  SweepGrid grid;
  int first_plane;
  int end_plane;
  double time;
  Array<Operand, input_count> inputs;
  Array<Operand, Update::outputs> outputs;
  Update update;
  typename LayersOf<Update>::Type layers;

  template <class Cell>
  SPILLWAY_PORTABLE Array<Real, Update::outputs> results_at(const Cell& cell) const {
    if constexpr (HasMedium<Update>) {
      return update(cell, update.medium(cell));
    } else {
      return update(cell);
    }
  }
};

template <class Update>
inline constexpr int widest_reach = [] {
  constexpr auto reads = Update::reads();
  int widest = 0;
  for (const Reach& reach : reads.items) {
    for (int axis = 0; axis < 3; ++axis) {
      widest = reach.down[axis] > widest ? reach.down[axis] : widest;
      widest = reach.up[axis] > widest ? reach.up[axis] : widest;
    }
  }
  return widest;
}();

/// The first of an update's inputs that holds labels, or their count if none does.
template <class Update>
inline constexpr int label_input = [] {
  constexpr auto reads = Update::reads();
  int input = 0;
  while (input < reads.size && !reads[input].labels) {
    ++input;
  }
  return input;
}();

template <class Update>
inline constexpr bool shares_media =
    HasMedium<Update>&& label_input<Update> < decltype(Update::reads())::size;

/// Ends the program, since the update is wrong on every processor.
[[noreturn]] void report_read_beyond_reach(int input, int dx, int dy, int dz);

/// All that an update may know of one cell. Each back end has its own `Source` of values.
template <class Update, class Source>
struct Cell {
  using Real = typename Update::Real;

  const GeneralSweep<Update>& sweep;
  const Source& source;
  int x;
  int y;
  int z;
  unsigned faces;  ///< A bit for each watched face that the cell touches.

  /// An input's value, so many cells away along the storage axes.
  SPILLWAY_PORTABLE Real operator()(int input, int dx = 0, int dy = 0, int dz = 0) const {
    check(input, dx, dy, dz, false);
    return source.template read<Real>(input, dx, dy, dz);
  }

  SPILLWAY_PORTABLE Label label(int input, int dx = 0, int dy = 0, int dz = 0) const {
    check(input, dx, dy, dz, true);
    return source.template read<Label>(input, dx, dy, dz);
  }

  /// A derivative along a storage axis, as any layer there changes it. That moves a filter on, so
  /// an update must call it just once for each.
  SPILLWAY_PORTABLE Real stretched(int axis, int filter, Real derivative) const {
    return source.stretch(axis, filter, derivative);
  }

  /// The cell's index along a storage axis. A ghost has that of the plane that it stands for.
  SPILLWAY_PORTABLE int index(int axis) const {
    return axis == 0 ? x : (axis == 1 ? y : static_cast<int>(wrap(z, sweep.grid.extent[2])));
  }

  /// The cell's position along one of the user's axes, in metres and without any staggering.
  SPILLWAY_PORTABLE double position(int axis) const {
    const SweepGrid& grid = sweep.grid;
    return grid.first_position[axis] + grid.spacing[axis] * index(grid.storage_axis[axis]);
  }

  /// The time at the start of the step.
  SPILLWAY_PORTABLE double time() const { return sweep.time; }

 private:
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  SPILLWAY_PORTABLE static void check(int, int, int, int, bool) {}
#else
  static constexpr auto declared = Update::reads();

  /// Offsets are constants, so the compiler leaves nothing of this in a sound update.
  SPILLWAY_PORTABLE static void check(int input, int dx, int dy, int dz, bool labels) {
    if (input < 0 || input >= declared.size || !declared[input].contains(dx, dy, dz) ||
        declared[input].labels != labels) {
      report_read_beyond_reach(input, dx, dy, dz);
    }
  }
#endif
};

/// Reads each value straight from its array, with no tile.
template <class Update>
struct UntiledSweep {
  using Real = typename Update::Real;

  GeneralSweep<Update> sweep;

  /// It need not fold the offsets of a cell that is far from the faces.
  template <bool Folds>
  struct Source {
    const GeneralSweep<Update>& sweep;
    int x;
    int y;
    int z;

    template <class T>
    SPILLWAY_PORTABLE T read(int input, int dx, int dy, int dz) const {
      const Operand& field = sweep.inputs[input];
      if (!Folds || Update::reads()[input].is_own_cell()) {
        return field.plane<T>(z + dz)[(y + dy) * sweep.grid.pitch + x + dx];
      }
      return field.folded<T>(sweep.grid.pitch, x + dx, y + dy, z + dz);
    }

    SPILLWAY_PORTABLE Real stretch(int axis, int filter, Real derivative) const {
      const int i = axis == 0 ? x : (axis == 1 ? y : z);
      if (!sweep.layers.contains(axis, i)) {
        return derivative;
      }
      const Layer<Real>& layer = sweep.layers.nearest(axis, i);
      return stretched(*layer.profile_at(0, i), *layer.profile_at(1, i), derivative,
                       layer.memory_at(axis, x, y, z)[filter * layer.filter_stride]);
    }
  };

  constexpr Index size() const {
    return Index{sweep.grid.extent[0]} * sweep.grid.extent[1] *
           (sweep.end_plane - sweep.first_plane);
  }

  SPILLWAY_PORTABLE void operator()(Index item) const {
    const SweepGrid& grid = sweep.grid;
    const Index row = item / grid.extent[0];
    update<true>(static_cast<int>(item % grid.extent[0]), static_cast<int>(row % grid.extent[1]),
                 static_cast<int>(sweep.first_plane + row / grid.extent[1]));
  }

  template <bool Folds>
  SPILLWAY_PORTABLE void update(int x, int y, int z) const {
    const SweepGrid& grid = sweep.grid;
    const Source<Folds> source{sweep, x, y, z};
    const unsigned faces = grid.faces_at(0, x) | grid.faces_at(1, y) | grid.faces_at(2, z);
    const auto results =
        sweep.results_at(Cell<Update, Source<Folds>>{sweep, source, x, y, z, Folds ? faces : 0});
    SPILLWAY_UNROLL
    for (int i = 0; i < Update::outputs; ++i) {
      const Operand& field = sweep.outputs[i];
      field.plane<Real>(z)[y * grid.pitch + x] = !Folds || field.holds(x, y, z) ? results[i] : 0;
    }
  }
};

}  // namespace spillway
