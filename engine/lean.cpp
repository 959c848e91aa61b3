#include "engine/lean.hpp"

namespace spillway {
namespace {

Offsets greater_of(Offsets a, Offsets b) {
  return {std::max(a.lag, b.lag), std::max(a.rise, b.rise)};
}

}  // namespace

Lean Lean::joined(const Lean& other) const {
  return {greater_of(last, other.last), std::max(most_down, other.most_down),
          std::max(most_up, other.most_up), std::max(face_planes, other.face_planes)};
}

Offsets LeanCounter::add_stage(std::span<const ArrayUse> uses) {
  Offsets own = lean_.last;
  for (const ArrayUse& use : uses) {
    const Marks& marks = arrays_[use.array];
    own = greater_of(own, use.writes
                              ? marks.free
                              : Offsets{marks.written.lag + use.up, marks.written.rise + use.down});
  }
  for (const ArrayUse& use : uses) {
    Marks& marks = arrays_[use.array];
    const Offsets beyond{own.lag + use.down, own.rise + use.up};
    marks = {use.writes ? own : marks.written, greater_of(marks.free, beyond)};
    lean_ = lean_.joined({own, beyond.lag, beyond.rise, use.face_planes});
  }
  return own;
}

}  // namespace spillway
