#pragma once

#include "kernels/general_sweep.hpp"

// How the updates of a step feed each other, and what the fused kernel can make of that.
namespace spillway {

/// A level is one update of one step. Each wears away a cell of a tile's halo.
inline constexpr int most_fused_levels = 4;
inline constexpr int most_fused_slots = 6;

constexpr int slot_count(unsigned bits) {
  int count = 0;
  for (; bits != 0; bits &= bits - 1) {
    ++count;
  }
  return count;
}

constexpr bool has_slot(unsigned slots, int slot) {
  return (slots >> slot & 1U) != 0;
}

/// The fields of a step are numbered as slots. Every set of slots here has a bit for each.
class Wiring {
 public:
  struct Uses {
    unsigned read = 0;
    unsigned across = 0;  ///< Those that it reads at other cells of the plane.
    unsigned along = 0;   ///< Those that it reads in other planes.
    unsigned written = 0;
  };

  constexpr void add_update() { fits_ = fits_ && ++updates_ <= most_fused_levels; }

  /// These two are for the update that was added last.
  constexpr void add_read(int slot, const Reach& reach) {
    const unsigned bit = admit(slot);
    for (int axis = 0; axis < 3; ++axis) {
      fits_ = fits_ && reach.down[axis] <= 1 && reach.up[axis] <= 1 && !reach.corners;
    }
    if (fits_) {
      Uses& uses = uses_[updates_ - 1];
      uses.read |= bit;
      uses.across |= reach.along(0) + reach.along(1) > 0 ? bit : 0;
      uses.along |= reach.along(2) > 0 ? bit : 0;
      labels_ |= reach.labels ? bit : 0;
      loaded_ |= bit & ~written_;
    }
  }

  constexpr void add_write(int slot) {
    const unsigned bit = admit(slot);
    if (fits_) {
      uses_[updates_ - 1].written |= bit;
      written_ |= bit;
    }
  }

  constexpr int updates() const { return updates_; }
  constexpr int slots() const { return slots_; }
  constexpr Uses at(int level) const { return uses_[level % updates_]; }
  constexpr unsigned labels() const { return labels_; }
  /// Those that a step needs from before it. The others never leave the chip.
  constexpr unsigned loaded() const { return loaded_; }
  constexpr unsigned stored() const { return loaded_ & written_; }

  /// How many of a cell's numbers a visit to memory loads and stores.
  constexpr int numbers_moved() const {
    return slot_count(loaded_ & ~labels_) + slot_count(stored());
  }

  /// Those whose values, as a level finds them, are still needed.
  constexpr unsigned live(int level) const {
    unsigned needed = loaded_;
    for (int later = updates_ - 1; later >= level % updates_; --later) {
      needed = (needed & ~uses_[later].written) | uses_[later].read;
    }
    return needed;
  }

  /// How many fields of numbers are read across their planes, added up over so many levels.
  constexpr int windows(int levels) const {
    int count = 0;
    for (int level = 0; level < levels; ++level) {
      count += slot_count(at(level).across & ~labels_);
    }
    return count;
  }

  /// The same with labels, which count as one at each level.
  constexpr int all_windows(int levels) const {
    return windows(levels) + (labels_ != 0 ? levels : 0);
  }

  /// As many as a GPU's thread has room for. It is 0 if that would save no visit to memory.
  constexpr int steps() const {
    int steps = fits_ && slot_count(labels_) <= 1 ? most_fused_levels / updates_ : 0;
    while (steps > 0 && !has_room_for(steps * updates_)) {
      --steps;
    }
    return steps * updates_ > 1 ? steps : 0;
  }

  constexpr int levels() const { return steps() * updates_; }

 private:
  constexpr unsigned admit(int slot) {
    fits_ = fits_ && slot < most_fused_slots;
    slots_ = larger(slots_, slot + 1);
    return fits_ ? 1U << slot : 0;
  }

  /// It counts a thread's patches of cells. Labels are small, but what they look up is not.
  constexpr bool has_room_for(int levels) const {
    constexpr int most_in_registers = 12;
    constexpr int most_windows = 4;
    int kept = slot_count(loaded_ & ~labels_);
    int most_live = 0;
    for (int level = 0; level < levels; ++level) {
      const unsigned numbers = live(level) & ~labels_;
      const unsigned kept_before = level > 0 ? at(level - 1).along & ~at(level - 1).written : 0;
      kept += slot_count(numbers & at(level).along) +
              slot_count(numbers & ~at(level).across & ~kept_before);
      most_live = larger(most_live, slot_count(numbers));
    }
    return kept + 2 * most_live <= most_in_registers && all_windows(levels) <= most_windows;
  }

  Array<Uses, most_fused_levels> uses_{};
  int updates_ = 0;
  int slots_ = 0;
  unsigned labels_ = 0;
  unsigned loaded_ = 0;
  unsigned written_ = 0;
  bool fits_ = true;
};

}  // namespace spillway
