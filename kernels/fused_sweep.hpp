#pragma once

#include "kernels/wiring.hpp"

// The kernel that takes several updates for each visit to memory. Like the general kernel, it uses
// no standard header.
namespace spillway {

template <int... Slots>
struct From {
  static constexpr Array<int, sizeof...(Slots)> slots() { return {Slots...}; }
};

template <int... Slots>
struct To : From<Slots...> {};

/// An update as a GeneralSweep has it, with a slot for each of its inputs and outputs. It must
/// treat both ways along a mirrored axis alike to the last bit, so that the image beyond a face
/// stays one as it is updated.
template <class UpdateType, class Inputs, class Outputs>
struct Wired {
  using Update = UpdateType;
  static constexpr auto inputs() { return Inputs::slots(); }
  static constexpr auto outputs() { return Outputs::slots(); }
};

/// The updates of one step, in order.
template <class First, class... Others>
struct Chain {
  using Real = typename First::Update::Real;
  using Head = First;
  using Tail = Chain<Others...>;

  typename First::Update update;
  Tail tail;
};

template <class Last>
struct Chain<Last> {
  using Real = typename Last::Update::Real;
  using Head = Last;

  typename Last::Update update;
};

/// The part of a chain that starts with the update of that number.
template <int Number, class Updates>
constexpr const auto& chain_from(const Updates& step) {
  if constexpr (Number == 0) {
    return step;
  } else {
    return chain_from<Number - 1>(step.tail);
  }
}

template <class Updates>
constexpr Wiring wiring_of(Wiring wiring = {}) {
  using Head = typename Updates::Head;
  wiring.add_update();
  for (int i = 0; i < Head::inputs().size; ++i) {
    wiring.add_read(Head::inputs()[i], Head::Update::reads()[i]);
  }
  for (int i = 0; i < Head::outputs().size; ++i) {
    wiring.add_write(Head::outputs()[i]);
  }
  if constexpr (requires { typename Updates::Tail; }) {
    return wiring_of<typename Updates::Tail>(wiring);
  } else {
    return wiring;
  }
}

/// An update that watches faces takes them apart, so that a kernel can add one to many cells
/// at once. Its one result is `changed(cell, inner_change + sum)`, where the sum is of
/// `face_change` over the cell's faces.
template <class Update>
concept TakesFacesApart = Update::takes_faces_apart;

/// The bytes in a row of a table by pairs of labels must themselves fit a byte.
inline constexpr int most_fused_labels = 63;

/// A chain's first update may have tables that labels index, of `table_room` numbers at most.
/// `with_tables(move)` returns a copy that has `move(table, count, place)` for each.
template <class Update>
concept HasTables = (Update::table_room != 0);

/// All of a FusedSweep but its updates.
struct FusedFrame {
  SweepGrid grid;
  Array<Axis, 3> axes;  ///< No mirror changes a sign, or passes through a value.
  int first_plane;
  int end_plane;
  int steps;
  // These are by slot, and their strides count cells.
  Array<PlaneRing<const void>, most_fused_slots> values;
  Array<PlaneRing<void>, most_fused_slots> results;

  constexpr int extent(int axis) const { return grid.extent[axis]; }
  constexpr Index pitch() const { return grid.pitch; }
  constexpr bool has_ends() const { return axes[2].ends != Axis::Ends::ghosts; }
  SPILLWAY_PORTABLE int fold(int axis, int i) const { return axes[axis].fold(i).index; }
  SPILLWAY_PORTABLE unsigned faces_at(int axis, int i) const { return grid.faces_at(axis, i); }
};

/// A ring of cells of any type, as one of type T.
template <class T, class Any>
constexpr PlaneRing<T> ring_of(const PlaneRing<Any>& ring) {
  return {static_cast<T*>(ring.base), ring.stride, ring.first, ring.slots};
}

/// Takes some planes through up to `most_steps` steps, keeping the levels between them on chip. It
/// reads a plane further for each of its `levels`, and gives the bits of as many sweeps.
template <class ChainType>
struct FusedSweep : FusedFrame {
  using Updates = ChainType;
  using Real = typename Updates::Real;

  static constexpr Wiring wiring() { return wiring_of<Updates>(); }
  static constexpr int most_steps = wiring().steps();
  static constexpr int updates = wiring().updates();
  static constexpr int levels = wiring().levels();
  static constexpr int slots = wiring().slots();
  static constexpr unsigned labels = wiring().labels();
  static constexpr unsigned loaded = wiring().loaded();
  static constexpr unsigned stored = wiring().stored();
  static_assert(most_steps > 0, "these updates cannot be fused");

  Array<Updates, most_steps> chains;

  /// Its `update` is that of the level.
  template <int Level>
  constexpr const auto& chain_at() const {
    return chain_from<Level % updates>(chains[Level / updates]);
  }
};

/// All that a wired update may know of one cell. `read(slot, dx, dy, dz)` gives a value as a Real,
/// and `read_label(slot, dx, dy, dz)` as a Label or the like.
template <class Head, class Source>
struct FusedCell {
  const FusedFrame& sweep;
  Source source;
  int x;  ///< These may lie in the halo beyond a face.
  int y;
  int z;
  unsigned faces;

  SPILLWAY_PORTABLE auto operator()(int input, int dx = 0, int dy = 0, int dz = 0) const {
    constexpr auto slots = Head::inputs();
    return source.read(slots[input], dx, dy, dz);
  }

  SPILLWAY_PORTABLE auto label(int input, int dx = 0, int dy = 0, int dz = 0) const {
    constexpr auto slots = Head::inputs();
    return source.read_label(slots[input], dx, dy, dz);
  }
};

template <class Updates, class Source>
SPILLWAY_PORTABLE FusedCell<typename Updates::Head, Source> cell_of(const Updates& /*chain*/,
                                                                    const FusedFrame& sweep,
                                                                    const Source& source,
                                                                    const Array<int, 3>& place,
                                                                    unsigned faces) {
  return {sweep, source, place[0], place[1], place[2], faces};
}

/// Puts the results of a chain's first update for a cell into their slots.
template <class Updates, class Cell, class Put>
SPILLWAY_PORTABLE void apply_head(const Updates& chain, const Cell& cell, const Put& put) {
  constexpr auto slots = Updates::Head::outputs();
  const auto results = chain.update(cell);
  SPILLWAY_UNROLL
  for (int i = 0; i < slots.size; ++i) {
    put(slots[i], results[i]);
  }
}

}  // namespace spillway
