#pragma once

#include "kernels/general_sweep.hpp"
#include "solvers/heat/update.hpp"

namespace spillway {

struct GeneralHeat {
  using Real = float;
  static constexpr auto reads() { return Array{Reach::star(1)}; }
  static constexpr int outputs = 1;
  static constexpr bool watches_faces = true;

  heat::Update<Real, Materials::one, false> update;

  template <class Cell>
  SPILLWAY_PORTABLE Array<Real, 1> operator()(const Cell& cell) const {
    Point<Real, 1, 0> point{};
    point.value = {cell(0),
                   {{{cell(0, -1, 0, 0)}, {cell(0, 0, -1, 0)}, {cell(0, 0, 0, -1)}}},
                   {{{cell(0, 1, 0, 0)}, {cell(0, 0, 1, 0)}, {cell(0, 0, 0, 1)}}}};
    point.faces = cell.faces;
    return {update(point)};
  }
};

}  // namespace spillway
