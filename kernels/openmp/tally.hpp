#pragma once

#include "core/parallel.hpp"
#include "kernels/openmp/instruction_set.hpp"
#include "kernels/tally.hpp"

namespace spillway::openmp {

/// Each lane's Totals, with an array for each member so that loops over lanes vectorise.
class Lanes {
 public:
  Lanes() {
    for (int lane = 0; lane < tally_lanes; ++lane) {
      set(lane, {});
    }
  }

  Totals operator[](int lane) const {
    return {min_[lane], max_[lane], {sums_[0][lane], sums_[1][lane]}};
  }

  void merge(int lane, const Totals& other) {
    Totals totals = (*this)[lane];
    totals.merge(other);
    set(lane, totals);
  }

 private:
  void set(int lane, const Totals& totals) {
    min_[lane] = totals.min;
    max_[lane] = totals.max;
    sums_[0][lane] = totals.sums[0];
    sums_[1][lane] = totals.sums[1];
  }

  std::array<double, tally_lanes> min_;
  std::array<double, tally_lanes> max_;
  std::array<std::array<double, tally_lanes>, 2> sums_;
};

/// Visits cells in memory order, which gives each lane its cells in the order tally.hpp sets.
template <class Measure>
Totals tally_band(const Tally<Measure>& tally, int z, int band) {
  const Layout& layout = tally.edges.layout;
  const Range rows = tally.rows_of(band);
  Lanes lanes;
  for (Index y = rows.begin; y < rows.end; ++y) {
    for (int x = 0; x < layout.nx; x += tally_lanes) {
      const int count = std::min(tally_lanes, layout.nx - x);
      for (int lane = 0; lane < count; ++lane) {
        lanes.merge(lane, tally.cell(x + lane, static_cast<int>(y), z));
      }
    }
  }
  for (int half = tally_lanes / 2; half > 0; half /= 2) {
    for (int lane = 0; lane < std::min(half, layout.nx - half); ++lane) {
      lanes.merge(lane, lanes[lane + half]);
    }
  }
  return lanes[0];
}

template <class Measure>
void run(const Tally<Measure>& tally) {
  const int bands = tally_bands(tally.edges.layout);
  const Index planes = tally.planes.size();
  parallel_for(planes * bands, planes * tally.edges.layout.plane_cells(), [&](Index item) {
    call_vectorised([&] {
      tally.totals[item] = tally_band(tally, static_cast<int>(tally.planes.begin + item / bands),
                                      static_cast<int>(item % bands));
    });
  });
}

}  // namespace spillway::openmp
