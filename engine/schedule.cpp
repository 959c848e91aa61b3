#include "engine/schedule.hpp"

namespace spillway {

Index Schedule::clear_of_faces(Index boundary) const {
  if (!domain.contains(boundary)) {
    return boundary;
  }
  if (!ghosts_below && boundary < domain.begin + lean.face_planes) {
    return domain.begin;
  }
  return !ghosts_above && boundary > domain.end - lean.face_planes ? domain.end : boundary;
}

Range Schedule::region(Offsets offsets) const {
  Range planes{domain.begin + (ghosts_below ? offsets.rise : 0),
               domain.end - (ghosts_above ? offsets.lag : 0)};
  if (part == Part::below_split) {
    planes.end = std::min(planes.end, clear_of_faces(split + offsets.rise));
  } else if (part == Part::above_split) {
    planes.begin = std::max(planes.begin, clear_of_faces(split + offsets.rise));
  }
  return planes;
}

Range Schedule::touched() const {
  if (part == Part::below_split) {
    return domain.clipped({domain.begin, split + lean.seam()});
  }
  return region({});
}

Range Schedule::seam() const {
  return part == Part::whole ? Range{} : domain.clipped({split, split + lean.seam()});
}

double Schedule::work() const {
  double bytes = 0;
  for (const PassStage& stage : stages) {
    bytes += static_cast<double>(stage.cost * region(stage.offsets).clipped(stage.within).size());
  }
  return bytes;
}

double Schedule::work(Index tile) const {
  double bytes = 0;
  for (const PassStage& stage : stages) {
    bytes += static_cast<double>(stage.cost * computed(tile, stage).size());
  }
  return bytes;
}

Index Schedule::tiles() const {
  const Range planes = touched();
  if (planes.empty()) {
    return 0;
  }
  return ceil_div(std::max(planes.end, results().end + lean.depth()) - planes.begin, slab);
}

Range Schedule::slab_of(Index tile) const {
  const Index bottom = touched().begin + tile * slab;
  return {bottom, bottom + slab};
}

Range Schedule::fetched(Index tile) const {
  return slab_of(tile).clipped(touched());
}

Range Schedule::computed(Index tile, const PassStage& stage) const {
  const Range upright = slab_of(tile);
  const Index back = stage.offsets.lag + lean.slack();
  return Range{clear_of_faces(upright.begin - back), clear_of_faces(upright.end - back)}
      .clipped(region(stage.offsets))
      .clipped(stage.within);
}

Range Schedule::released(Index tile) const {
  const Range upright = slab_of(tile);
  const Index end = tile + 1 == tiles() ? upright.end : upright.end - lean.depth();
  return Range{upright.begin - lean.depth(), end}.clipped(touched());
}

Range Schedule::piece_of(Range planes, Index bottom, Index piece_number) const {
  const Index begin = bottom + piece_number * piece;
  return planes.clipped({begin, piece_number + 1 == pieces() ? planes.end : begin + piece});
}

Range Schedule::fetched(Index tile, Index piece_number) const {
  return piece_of(fetched(tile), slab_of(tile).begin, piece_number);
}

Range Schedule::released(Index tile, Index piece_number) const {
  return piece_of(released(tile), slab_of(tile).begin - lean.depth(), piece_number);
}

Schedule Schedule::with(Part new_part, Index new_split) const {
  Schedule changed = *this;
  changed.part = new_part;
  // Moved down onto the face, it would give the CPU more planes than it has room for.
  const bool at_face = new_split > domain.begin && clear_of_faces(new_split) == domain.begin;
  changed.split = at_face ? domain.begin + lean.face_planes : new_split;
  return changed;
}

Index split_for_share(const Schedule& whole, double share) {
  const auto work_above = [&](Index split) {
    return whole.with(Schedule::Part::above_split, split).work();
  };
  Index all = whole.domain.begin - whole.lean.seam();
  Index none = whole.domain.end;
  if (share <= 0 || share >= 1) {
    return share <= 0 ? none : all;
  }
  const double wanted = share * whole.work();
  while (none - all > 1) {
    const Index middle = all + (none - all) / 2;
    (work_above(middle) > wanted ? all : none) = middle;
  }
  return work_above(all) - wanted < wanted - work_above(none) ? all : none;
}

}  // namespace spillway
