#pragma once

#include "solvers/multigrid/aggregates.hpp"
#include "solvers/scan/settings.hpp"

namespace spillway::scan {

/// The kind of the voxels around the sample.
inline constexpr int outside_kind = 256;

/// What can be said of the voxels without solving. Fractions are of the sample, which leaves out
/// what is outside.
struct Sample {
  /// Along one of the user's axes.
  struct Along {
    Index connected = 0;      ///< The voxels of the pores that lead right through.
    double evenness = 1;      ///< The sample's narrowest cross-section, over its widest.
    bool percolates = false;  ///< Whether the flux has a path.

    /// Otherwise the answer would be that of the sample's outline.
    bool is_measurable() const { return evenness >= 0.5; }
  };

  LabelCounts counts{};
  Index voxels = 0;
  Index pores = 0;
  Index closed = 0;    ///< The voxels of the pores that have no way out.
  double surface = 0;  ///< Between pores and solid, per volume of one voxel.
  Triple<Along> along;

  double fraction(Index some) const {
    return static_cast<double>(some) / static_cast<double>(voxels);
  }
};

/// `carriers` carry the flux, and may be the `pores` themselves. Every rank calls it, and gets the
/// lead's findings.
Sample examine_sample(const Settings& settings, const Layout& layout,
                      const multigrid::Aggregates& carriers, const multigrid::Aggregates& pores,
                      Ranks& ranks);

}  // namespace spillway::scan
