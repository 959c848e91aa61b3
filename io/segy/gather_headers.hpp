#pragma once

#include <string>

#include "io/segy/midpoint_bins.hpp"

namespace spillway::segy {

/// Later runs know a gather for their own by this, so it must not change.
inline constexpr const char* gather_title =
    "SYNTHETIC SHOT GATHER OF ACOUSTIC PRESSURE, FROM SPILLWAY";

/// The bytes of a gather's headers. The geometry must outlive this.
class GatherHeaders {
 public:
  /// Throws InputError for a number that does not fit its field.
  explicit GatherHeaders(const GatherGeometry& geometry);

  /// In ASCII; segyio turns it into EBCDIC.
  std::string text() const;
  std::string binary() const;
  std::string trace(Index receiver) const;

 private:
  const GatherGeometry& geometry_;
  Index microseconds_;
  Index coordinate_units_;  ///< To the metre, as is the next.
  Index depth_units_;
  std::optional<MidpointBins> bins_;  ///< A survey's.
};

}  // namespace spillway::segy
