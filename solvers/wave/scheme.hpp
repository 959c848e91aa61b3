#pragma once

#include "solvers/equation.hpp"
#include "solvers/sections/boundary.hpp"
#include "solvers/wave/diagnostics.hpp"
#include "solvers/wave/differences.hpp"
#include "solvers/wave/faces.hpp"
#include "solvers/wave/injection.hpp"
#include "solvers/wave/layers.hpp"

namespace spillway::wave {

/// A problem's arrays, and the kernels of one step in their fixed order.
template <class Real, int Radius>
class Scheme {
 public:
  Scheme(const Settings& settings, double dt, Workload& workload)
      : edges_{.layout = layout_of(settings.domain.shape()), .through_end_cells = true},
        injection_(settings.sources, settings.domain, workload) {
    const Layout& layout = edges_.layout;
    const Index plane_bytes = layout.plane_stride() * Index{sizeof(Real)};
    workload.planes = layout.nz;
    workload.reach = Radius;
    workload.revisited_plane_bytes = plane_bytes * (settings.peak_pressure ? 3 : 1);
    medium_ = workload.add({Role::read_only, plane_bytes});
    levels_ = {workload.add({Role::state, plane_bytes}), workload.add({Role::state, plane_bytes})};
    if (settings.peak_pressure) {
      peak_ = workload.add({Role::state, plane_bytes});
    }
    for (int axis = 0; axis < 3; ++axis) {
      const double weight = settings.domain.axis_weight(layout.user_axis[axis]);
      for (int i = 0; i < Radius; ++i) {
        first_weights_[axis][i] = static_cast<Real>(weight * differences_of(Radius).first[i]);
        update_.weights[axis][i] = static_cast<Real>(weight * differences_of(Radius).second[i]);
      }
    }
    for (int face = 0; face < face_count; ++face) {
      add_face(settings, face, dt, workload);
    }
  }

  ArrayId medium() const { return medium_; }
  ArrayId level(Index step) const { return levels_[step % 2]; }
  std::optional<ArrayId> peak() const { return peak_; }

  std::vector<SavedArray> state(Index step) const {
    std::vector<SavedArray> arrays = layers_;
    arrays.push_back(saved_field<Real>("pressure", level(step), edges_.layout));
    arrays.push_back(saved_field<Real>("previous_pressure", level(step + 1), edges_.layout));
    if (peak_) {
      arrays.push_back(saved_field<Real>("peak_pressure", *peak_, edges_.layout));
    }
    return arrays;
  }

  /// From `step` to the next, in a pass that began at `pass_begin`.
  void enqueue(Index pass_begin, Index step, Range planes, KernelQueue& queue) const {
    const ArrayId now = level(step);
    const ArrayId next = level(step + 1);
    queue.launch(Sweep<Update<Real, Radius>>{
        .edges = edges_,
        .planes = planes,
        .values = queue.read<Real>(now, planes.widened(Radius)),
        .inputs = {queue.read<Real>(next, planes), queue.read<Real>(medium_, planes)},
        .result = queue.write<Real>(next, planes),
        .update = update_});
    for (const SoftFace& face : faces_) {
      if (face.memory) {
        face.axis == 0 ? correct<true, true>(face, now, next, planes, queue)
                       : correct<false, true>(face, now, next, planes, queue);
      } else {
        face.axis == 0 ? correct<true, false>(face, now, next, planes, queue)
                       : correct<false, false>(face, now, next, planes, queue);
      }
    }
    injection_.enqueue<Real>(step - pass_begin, planes, medium_, next, queue);
    if (peak_) {
      const Layout& layout = edges_.layout;
      queue.launch(TrackPeak<Real>{{layout.nx, layout.ny, planes},
                                   layout.pitch,
                                   queue.read<Real>(next, planes),
                                   queue.write<Real>(*peak_, planes)});
    }
  }

 private:
  /// A face that is not rigid, on the storage axes.
  struct SoftFace {
    int axis;
    Range nodes;
    int end;
    Box box;
    std::optional<ArrayId> memory;
    Table<Real> profile;
  };

  void add_face(const Settings& settings, int stored_face, double dt, Workload& workload) {
    const Layout& layout = edges_.layout;
    const int own_face = layout.user_face(stored_face);
    const Face& face = settings.domain.faces[own_face];
    if (face.kind == Face::rigid) {
      return;
    }
    const int axis = stored_face / 2;
    const bool low = stored_face % 2 == 0;
    const int depth = face.kind == Face::free ? Radius : static_cast<int>(face.thickness);
    const int first = low ? 0 : edges_.extent(axis) - depth;
    const Range nodes{first, first + depth};
    SoftFace soft{axis, nodes, low ? 0 : first + depth - 1,
                  Box{axis == 0 ? depth : layout.nx, axis == 1 ? depth : layout.ny,
                      axis == 2 ? nodes : layout.planes()}};
    if (face.kind == Face::absorbing) {
      const Box& box = soft.box;
      const checkpoint::Shape shape{box.planes.size(), filters_per_node * Index{box.rows},
                                    box.columns, box.columns, sizeof(Real)};
      soft.memory = workload.add({Role::state, shape.plane_stride_bytes(), box.planes});
      layers_.push_back(
          {"layer_" + std::string(face_names[own_face]), *soft.memory, box.planes.begin, shape});
      // Memories are written back, and the sweep's four arrays are visited again.
      workload.revisited_plane_bytes +=
          (filters_per_node + 4) * box.cells() * Index{sizeof(Real)} / layout.nz;
      const std::vector<double> profile = layer_profile(settings, own_face, dt);
      soft.profile = workload.tables.add(std::vector<Real>(profile.begin(), profile.end()));
    }
    faces_.push_back(soft);
  }

  template <bool AcrossRows, bool Absorbing>
  void correct(const SoftFace& face, ArrayId now, ArrayId next, Range tile,
               KernelQueue& queue) const {
    const Range planes = tile.clipped(face.box.planes);
    if (planes.empty()) {
      return;
    }
    queue.launch(FaceCorrection<Real, Radius, AcrossRows, Absorbing>{
        .box = {face.box.columns, face.box.rows, planes},
        .axis = face.axis,
        .nodes = face.nodes,
        .end = face.end,
        .last = edges_.extent(face.axis) - 1,
        .pitch = edges_.layout.pitch,
        .first_weights = first_weights_[face.axis],
        .second_weights = update_.weights[face.axis],
        .pressure = queue.read<Real>(now, planes.widened(Radius)),
        .medium = queue.read<Real>(medium_, planes),
        .result = queue.write<Real>(next, planes),
        .profile = Absorbing ? queue.table(face.profile) : nullptr,
        .memory = Absorbing ? queue.write<Real>(*face.memory, planes) : PlaneRing<Real>{}});
  }

  Edges edges_;
  Injection injection_;
  ArrayId medium_ = 0;
  std::array<ArrayId, 2> levels_{};
  std::optional<ArrayId> peak_;
  std::vector<SavedArray> layers_;
  Update<Real, Radius> update_{};
  Triple<std::array<Real, Radius>> first_weights_{};
  std::vector<SoftFace> faces_;
};

}  // namespace spillway::wave
