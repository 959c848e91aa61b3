#pragma once

#include <stdexcept>

#include "kernels/backends.hpp"
#include "kernels/box.hpp"
#include "kernels/fused_sweep.hpp"
#include "kernels/general_sweep.hpp"
#include "kernels/items.hpp"
#include "kernels/kokkos/sweep.hpp"
#include "kernels/rows.hpp"
#include "kernels/staggered_sweep.hpp"
#include "kernels/tally.hpp"

namespace spillway {
namespace kokkos {

using Team = Kokkos::TeamPolicy<Executor>::member_type;
using LaneTotals =
    Kokkos::View<Totals*, Executor::scratch_memory_space, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

/// A team for each band.
template <class Measure>
struct TallyTeam {
  Tally<Measure> tally;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const LaneTotals lanes(team.team_scratch(0), tally_lanes);
    const int bands = tally_bands(tally.edges.layout);
    const auto z = static_cast<int>(tally.planes.begin + team.league_rank() / bands);
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, int{tally_lanes}), [&](int lane) {
      lanes(lane) = tally.lane_totals(z, team.league_rank() % bands, lane);
    });
    for (int half = tally_lanes / 2; half > 0; half /= 2) {
      team.team_barrier();
      Kokkos::parallel_for(Kokkos::TeamThreadRange(team, half),
                           [&](int lane) { lanes(lane).merge(lanes(lane + half)); });
    }
    team.team_barrier();
    Kokkos::single(Kokkos::PerTeam(team), [&] { tally.totals[team.league_rank()] = lanes(0); });
  }
};

template <class Measure>
void run(const Tally<Measure>& tally, const Executor& space) {
  const Index teams = tally.planes.size() * tally_bands(tally.edges.layout);
  Kokkos::TeamPolicy<Executor> policy(space, static_cast<int>(teams), Kokkos::AUTO);
  policy.set_scratch_size(0,
                          Kokkos::PerTeam(static_cast<int>(LaneTotals::shmem_size(tally_lanes))));
  Kokkos::parallel_for("spillway", policy, TallyTeam<Measure>{tally});
}

template <class Updates>
void run(const FusedSweep<Updates>& /*sweep*/, const Executor& /*space*/) {
  throw std::logic_error("steps are never fused for Kokkos");
}

template <ItemLoop Operation>
void run(const Operation& operation, const Executor& space) {
  for_each_item<Index>(space, operation.size(), operation);
}

/// A thread takes one cell through some planes of a GeneralSweep.
template <class Update>
struct GeneralMarch {
  /// A staggered field may have one value fewer than is stored.
  static constexpr int margin = widest_reach<Update> + 1;

  UntiledSweep<Update> cells;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int x, int y, int first, int end) const {
    const auto is_inside = [this](int axis, int i) {
      return i >= margin && i + margin < cells.sweep.grid.extent[axis];
    };
    const bool column_is_inside = is_inside(0, x) && is_inside(1, y);
    for (int z = first; z < end; ++z) {
      if (column_is_inside && is_inside(2, z)) {
        cells.template update<false>(x, y, z);
      } else {
        cells.template update<true>(x, y, z);
      }
    }
  }
};

template <class Update>
void run(const GeneralSweep<Update>& sweep, const Executor& space) {
  const Box box{sweep.grid.extent[0], sweep.grid.extent[1], {sweep.first_plane, sweep.end_plane}};
  for_each_march(space, box, 32, GeneralMarch<Update>{{sweep}});
}

template <class Sweep>
struct StaggeredMarch {
  Sweep sweep;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int x, int y, int first, int end) const {
    for (int z = first; z < end; ++z) {
      sweep.update_cell(x, y, z);
    }
  }
};

template <class Update, int Radius>
void run(const StaggeredSweep<Update, Radius>& sweep, const Executor& space) {
  const Box box{sweep.grid.extent[0], sweep.grid.extent[1], {sweep.first_plane, sweep.end_plane}};
  for_each_march(space, box, 32, StaggeredMarch<StaggeredSweep<Update, Radius>>{sweep});
}

template <class Operation>
struct BoxMarch {
  Operation operation;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int x, int y, int first, int end) const {
    for (int z = first; z < end; ++z) {
      operation.template strip<1>(x, y, z)(0);
    }
  }
};

template <BoxLoop Operation>
void run(const Operation& operation, const Executor& space) {
  for_each_march(space, operation.box, 4, BoxMarch<Operation>{operation});
}

template <class Operation>
struct WholeRows {
  Operation operation;

  KOKKOS_FUNCTION void operator()(Index row) const {
    visit_row(operation, static_cast<int>(row % operation.rows),
              static_cast<int>(operation.planes.begin + row / operation.rows));
  }
};

template <RowLoop Operation>
void run(const Operation& operation, const Executor& space) {
  for_each_item<Index>(space, operation.planes.size() * operation.rows,
                       WholeRows<Operation>{operation});
}

}  // namespace kokkos

template <class Operation>
void run_on_kokkos(const Operation& operation, const void* space) {
  if constexpr (HasParts<Operation>) {
    operation.for_each_part([space](const auto& part) { run_on_kokkos(part, space); });
  } else {
    kokkos::run(operation, *static_cast<const kokkos::Executor*>(space));
  }
}

}  // namespace spillway
