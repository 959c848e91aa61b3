#pragma once

#include <stdexcept>

#include <Kokkos_Core.hpp>

#include "kernels/backends.hpp"
#include "kernels/box.hpp"
#include "kernels/fused_sweep.hpp"
#include "kernels/general_sweep.hpp"
#include "kernels/items.hpp"
#include "kernels/kokkos/sweep.hpp"
#include "kernels/tally.hpp"

namespace spillway {
namespace kokkos {

/// A team for each band.
template <class Measure>
struct TallyTeam {
  Tally<Measure> tally;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const ScratchView<Totals*> lanes(team.team_scratch(0), tally_lanes);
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
void run(const Tally<Measure>& tally) {
  run_teams("tally", tally.planes.size() * tally_bands(tally.edges.layout),
            ScratchView<Totals*>::shmem_size(tally_lanes), TallyTeam<Measure>{tally});
}

template <class Update>
void run(const FusedSweep<Update>& /*sweep*/) {
  throw std::logic_error("steps are never fused for Kokkos");
}

template <ItemLoop Operation>
void run(const Operation& operation) {
  Kokkos::parallel_for("items", Kokkos::RangePolicy<Kokkos::IndexType<Index>>(0, operation.size()),
                       operation);
}

template <class Update>
void run(const GeneralSweep<Update>& sweep) {
  run(UntiledSweep<Update>{sweep});
}

template <class Operation>
struct BoxItems {
  Operation operation;

  constexpr Index size() const { return operation.box.cells(); }

  KOKKOS_FUNCTION void operator()(Index item) const {
    const Box& box = operation.box;
    const Index row = item / box.columns;
    operation.template strip<1>(static_cast<int>(item % box.columns),
                                static_cast<int>(row % box.rows),
                                static_cast<int>(box.planes.begin + row / box.rows))(0);
  }
};

template <BoxLoop Operation>
void run(const Operation& operation) {
  run(BoxItems<Operation>{operation});
}

}  // namespace kokkos

template <class Operation>
void run_on_kokkos(const Operation& operation) {
  kokkos::run(operation);
}

}  // namespace spillway
