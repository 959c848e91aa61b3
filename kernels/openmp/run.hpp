#pragma once

#include "core/parallel.hpp"
#include "kernels/backends.hpp"
#include "kernels/box.hpp"
#include "kernels/items.hpp"
#include "kernels/openmp/fused.hpp"
#include "kernels/openmp/general.hpp"
#include "kernels/openmp/staggered.hpp"
#include "kernels/openmp/sweep.hpp"
#include "kernels/openmp/tally.hpp"
#include "kernels/rows.hpp"

namespace spillway {
namespace openmp {

/// A GPU wants neighbouring items on neighbouring words; a CPU wants one long copy.
template <class Word>
void run(const PlaneCopy<Word>& copy) {
  const Index planes = copy.planes.size();
  parallel_for(planes, planes * copy.to.stride, [&](Index plane) {
    const auto z = static_cast<int>(copy.planes.begin + plane);
    if (copy.from.base != nullptr) {
      std::copy_n(copy.from.plane(z), copy.to.stride, copy.to.plane(z));
    } else {
      std::fill_n(copy.to.plane(z), copy.to.stride, Word{});
    }
  });
}

template <class Real>
void run(const Gather<Real>& gather) {
  const Strided& along_x = gather.selection[0];
  parallel_for(gather.size() / along_x.count, gather.size(), [&](Index row) {
    const auto [y, z] = gather.place_of(row);
    Real* packed = gather.packed + row * along_x.count;
    if (gather.field.is_staggered()) {
      for (Index x = 0; x < along_x.count; ++x) {
        packed[x] = gather.field.at(static_cast<int>(along_x.at(x)), y, z);
      }
      return;
    }
    const Real* cells = gather.field.row(y, z) + along_x.first;
    for (Index x = 0; x < along_x.count; ++x) {
      packed[x] = cells[x * along_x.stride];
    }
  });
}

template <ItemLoop Operation>
void run(const Operation& operation) {
  parallel_for(operation.size(), operation.size(), operation);
}

template <BoxLoop Operation>
void run_row(const Operation& operation, int y, int z) {
  constexpr int width = Operation::widest_strip;
  for (int x = 0; x < operation.box.columns; x += width) {
    const auto strip = operation.template strip<width>(x, y, z);
    const int lanes = std::min(width, operation.box.columns - x);
#pragma omp simd
    for (int lane = 0; lane < lanes; ++lane) {
      strip(lane);
    }
  }
}

template <BoxLoop Operation>
void run(const Operation& operation, Range stored_rows) {
  constexpr int band_rows = 8;
  const Box& box = operation.box;
  const Range rows = stored_rows.within({box.first_row, 0}).clipped({0, box.rows});
  const Index planes = box.planes.size();
  Index work = box.cells();
  if constexpr (requires { Operation::cell_cost; }) {
    work *= Operation::cell_cost;
  }
  parallel_for(ceil_div(rows.size(), band_rows) * planes, work, [&](Index item) {
    const auto z = static_cast<int>(box.planes.begin + item % planes);
    const auto first_row = static_cast<int>(rows.begin + item / planes * band_rows);
    call_vectorised([&] {
      const Operation own = operation;  // Stores cannot alias a local.
      for (int y = first_row; y < std::min<Index>(first_row + band_rows, rows.end); ++y) {
        run_row(own, y, z);
      }
    });
  });
}

template <RowLoop Operation>
void run(const Operation& operation, Range stored_rows) {
  constexpr Index band_rows = 16;
  const Range rows = stored_rows.clipped({0, operation.rows});
  const Index bands = ceil_div(rows.size(), band_rows);
  const Index planes = operation.planes.size();
  parallel_for(bands * planes, planes * rows.size() * operation.columns, [&](Index item) {
    const Index first = rows.begin + item / planes * band_rows;
    call_vectorised([&] {
      for (Index y = first; y < std::min(first + band_rows, rows.end); ++y) {
        visit_row(operation, static_cast<int>(y),
                  static_cast<int>(operation.planes.begin + item % planes));
      }
    });
  });
}

}  // namespace openmp

template <class Operation>
void run_on_host(const Operation& operation, [[maybe_unused]] Range rows) {
  if constexpr (HasParts<Operation>) {
    operation.for_each_part([rows](const auto& part) { run_on_host(part, rows); });
  } else if constexpr (DivisibleByRows<Operation>) {
    openmp::run(operation, rows);
  } else {
    openmp::run(operation);
  }
}

}  // namespace spillway
