#pragma once

#include "core/index.hpp"

namespace spillway {

/// A borrowed view of planes held in a ring of slots. A whole array is a ring that never wraps.
///
/// `plane` takes no remainder, which would be slow in a kernel, so it serves one turn of the ring
/// only: `around` makes a view for the planes at hand.
template <class T>
struct PlaneRing {
  T* base = nullptr;
  Index stride = 0;  ///< Elements from one slot to the next.
  int first = 0;     ///< A plane that lies in slot 0.
  int slots = 0;

  constexpr int slot(int z) const { return z - first < slots ? z - first : z - first - slots; }
  constexpr T* plane(int z) const { return base + slot(z) * stride; }

  /// The same ring, valid for the `slots` planes from `lowest` up.
  constexpr PlaneRing around(Index lowest) const {
    return {base, stride, static_cast<int>(lowest - wrap(lowest - first, slots)), slots};
  }

  template <class U>
  PlaneRing<U> as() const {
    return {reinterpret_cast<U*>(base), stride * Index{sizeof(T)} / Index{sizeof(U)}, first, slots};
  }
};

}  // namespace spillway
