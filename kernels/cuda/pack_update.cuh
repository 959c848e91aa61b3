#pragma once

#include "kernels/cuda/pack_layers.cuh"

// What the general kernels do with a pack's inputs, once they have them.
namespace spillway::cuda {

/// A window of some `Kind` on each of the first `Count` inputs.
template <class Tile, template <class, int> class Kind,
          int Count = GeneralSweep<typename Tile::Update>::input_count>
struct InputWindows {
  using Earlier = InputWindows<Tile, Kind, Count - 1>;
  using Window = Kind<Tile, Count - 1>;

  struct Shared {
    typename Earlier::Shared earlier;
    typename Window::Shared own;
  };

  static constexpr int registers = Earlier::registers + Window::registers;

  Earlier earlier;
  Window window;

  /// Calls `visit(window, its shared memory, input)` for each.
  template <class Visit>
  __device__ __forceinline__ void for_each(Shared& shared, const Visit& visit) {
    earlier.for_each(shared.earlier, visit);
    visit(window, shared.own, Count - 1);
  }

  template <class T>
  __device__ __forceinline__ T read(const Shared& shared, int input, int lane, int dy,
                                    int dz) const {
    if constexpr (sizeof(T) == sizeof(typename Window::Value)) {
      if (input == Count - 1) {
        return window.read(shared.own, lane, dy, dz);
      }
    }
    return earlier.template read<T>(shared.earlier, input, lane, dy, dz);
  }
};

template <class Tile, template <class, int> class Kind>
struct InputWindows<Tile, Kind, 0> {
  struct Shared {};

  static constexpr int registers = 0;

  template <class Visit>
  __device__ void for_each(Shared& /*shared*/, const Visit& /*visit*/) {}

  template <class T>
  __device__ T read(const Shared& /*shared*/, int /*input*/, int /*lane*/, int /*dy*/,
                    int /*dz*/) const {
    return {};
  }
};

/// Where the update of one of a thread's cells finds its values.
template <class Windows, class OwnLayers>
struct LaneSource {
  const Windows& windows;
  const typename Windows::Shared& shared;
  OwnLayers& layers;
  int lane;

  template <class T>
  __device__ __forceinline__ T read(int input, int dx, int dy, int dz) const {
    return windows.template read<T>(shared, input, lane + dx, dy, dz);
  }

  template <class Real>
  __device__ __forceinline__ Real stretch(int axis, int filter, Real derivative) const {
    return layers.stretch(lane, axis, filter, derivative);
  }
};

/// Updates the pack of cells that starts at `first`, and stores it at each `place_of(output)`. If
/// its cells see `like_labels`, they share one medium.
template <class Tile, bool NearFace, class Windows, class OwnLayers, class PlaceOf>
__device__ __forceinline__ void update_pack(const GeneralSweep<typename Tile::Update>& sweep,
                                            const Windows& windows,
                                            const typename Windows::Shared& shared,
                                            OwnLayers& layers, Array<int, 3> first,
                                            const PlaceOf& place_of, bool like_labels = false) {
  const int x = first[0];
  const int y = first[1];
  const int z = first[2];
  using Update = typename Tile::Update;
  using Cells = Pack<typename Update::Real, Tile::lanes>;
  using Source = LaneSource<Windows, OwnLayers>;
  const SweepGrid& grid = sweep.grid;
  Array<Cells, Update::outputs> packs;
  const auto update_lanes = [&](const auto& results_at) {
#pragma unroll
    for (int lane = 0; lane < Tile::lanes; ++lane) {
      const Source source{windows, shared, layers, lane};
      const unsigned faces =
          NearFace ? grid.faces_at(0, x + lane) | grid.faces_at(1, y) | grid.faces_at(2, z) : 0;
      const auto results = results_at(Cell<Update, Source>{sweep, source, x + lane, y, z, faces});
#pragma unroll
      for (int i = 0; i < Update::outputs; ++i) {
        packs[i].set(lane, results[i]);
      }
    }
  };
  if constexpr (shares_media<Update>) {
    if (like_labels) {
      const Source source{windows, shared, layers, 0};
      const auto medium = sweep.update.medium(Cell<Update, Source>{sweep, source, x, y, z, 0});
      update_lanes([&](const auto& cell) { return sweep.update(cell, medium); });
    }
  }
  if (!shares_media<Update> || !like_labels) {
    update_lanes([&](const auto& cell) { return sweep.results_at(cell); });
  }
  layers.store();
#pragma unroll
  for (int i = 0; i < Update::outputs; ++i) {
    if constexpr (NearFace) {
      const int held = sweep.outputs[i].held_in_row(y, z) - x;
#pragma unroll
      for (int lane = 0; lane < Tile::lanes; ++lane) {
        packs[i].set(lane, lane < held ? packs[i][lane] : 0);
      }
    }
    *in_device_memory<Cells>(place_of(i), 0) = packs[i];
  }
}

}  // namespace spillway::cuda
