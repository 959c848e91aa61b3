#include "engine/schedule.hpp"

namespace spillway {

Range Schedule::region(Index stage) const {
  Range planes{domain.begin + (ghosts_below ? stage * reach : 0),
               domain.end - (ghosts_above ? stage * reach : 0)};
  const Index line = split + stage * reach;
  if (part == Part::below_split) {
    planes.end = std::min(planes.end, line);
  } else if (part == Part::above_split) {
    planes.begin = std::max(planes.begin, line);
  }
  return planes;
}

Range Schedule::touched() const {
  if (part == Part::below_split) {
    return domain.clipped({domain.begin, split + lean()});
  }
  return region(0);
}

Range Schedule::seam() const {
  return part == Part::whole ? Range{} : domain.clipped({split, split + lean()});
}

Index Schedule::work() const {
  Index planes = 0;
  for (Index stage = 1; stage <= stages; ++stage) {
    planes += region(stage).size();
  }
  return planes;
}

Index Schedule::work(Index tile) const {
  Index planes = 0;
  for (Index stage = 1; stage <= stages; ++stage) {
    planes += computed(tile, stage).size();
  }
  return planes;
}

Index Schedule::tiles() const {
  const Range planes = touched();
  if (planes.empty()) {
    return 0;
  }
  const Index top = std::max(planes.end, region(stages).end + stages * reach);
  return ceil_div(top - planes.begin, slab);
}

Range Schedule::slab_of(Index tile) const {
  const Index bottom = touched().begin + tile * slab;
  return {bottom, bottom + slab};
}

Range Schedule::fetched(Index tile) const {
  return slab_of(tile).clipped(touched());
}

Range Schedule::computed(Index tile, Index stage) const {
  const Range upright = slab_of(tile);
  return Range{upright.begin - stage * reach, upright.end - stage * reach}.clipped(region(stage));
}

Range Schedule::released(Index tile) const {
  const Range upright = slab_of(tile);
  const Index end = tile + 1 == tiles() ? upright.end : upright.end - lean();
  return Range{upright.begin - lean(), end}.clipped(touched());
}

Range Schedule::piece_of(Range planes, Index bottom, Index piece_number) const {
  const Index begin = bottom + piece_number * piece;
  return planes.clipped({begin, piece_number + 1 == pieces() ? planes.end : begin + piece});
}

Range Schedule::fetched(Index tile, Index piece_number) const {
  return piece_of(fetched(tile), slab_of(tile).begin, piece_number);
}

Range Schedule::released(Index tile, Index piece_number) const {
  return piece_of(released(tile), slab_of(tile).begin - lean(), piece_number);
}

Schedule Schedule::with(Part new_part, Index new_split) const {
  Schedule changed = *this;
  changed.part = new_part;
  changed.split = new_split;
  return changed;
}

Index split_for_share(const Schedule& whole, double share) {
  const double wanted = share * static_cast<double>(whole.work());
  const auto work_above = [&](Index split) {
    return static_cast<double>(whole.with(Schedule::Part::above_split, split).work());
  };
  Index all = whole.domain.begin - whole.lean();
  Index none = whole.domain.end;
  if (share <= 0 || share >= 1) {
    return share <= 0 ? none : all;
  }
  while (none - all > 1) {
    const Index middle = all + (none - all) / 2;
    (work_above(middle) > wanted ? all : none) = middle;
  }
  return work_above(all) - wanted < wanted - work_above(none) ? all : none;
}

}  // namespace spillway
