#pragma once

#include "kernels/fused_sweep.hpp"

namespace spillway::gray_scott {

template <class RealType>
struct Update {
  using Real = RealType;
  enum Input { u, v };
  static constexpr auto reads() { return Array{Reach::star(1), Reach::star(1)}; }
  static constexpr int outputs = 2;

  Real dt;
  Real feed;
  Real kill;
  Array<Real, 2> diffusion;  ///< D / h^2, for u and v.

  template <class Cell>
  SPILLWAY_PORTABLE Real spread(const Cell& cell, Input field) const {
    const Real around = (cell(field, -1, 0, 0) + cell(field, 1, 0, 0)) +
                        (cell(field, 0, -1, 0) + cell(field, 0, 1, 0)) +
                        (cell(field, 0, 0, -1) + cell(field, 0, 0, 1));
    return diffusion[field] * (around - 6 * cell(field));
  }

  template <class Cell>
  SPILLWAY_PORTABLE Array<Real, 2> operator()(const Cell& cell) const {
    const Real reaction = cell(u) * cell(v) * cell(v);
    const Real u_rate = spread(cell, u) - reaction + feed * (1 - cell(u));
    const Real v_rate = spread(cell, v) + reaction - (feed + kill) * cell(v);
    return {without_tiny(cell(u) + dt * u_rate), without_tiny(cell(v) + dt * v_rate)};
  }
};

/// A step is one update, which reads and writes both fields.
template <class Real>
using WiredStep = Chain<Wired<Update<Real>, From<0, 1>, To<0, 1>>>;

}  // namespace spillway::gray_scott
