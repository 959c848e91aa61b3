#pragma once

#include <string>
#include <vector>

#include "core/grid.hpp"

namespace spillway {

struct SeriesEntry {
  std::string file;  ///< Beside the XDMF file. One of Spillway's own names, so it needs no escapes.
  double time;
};

/// An XDMF 2 time series of files that each hold these fields.
std::string xdmf_series(const std::vector<std::string>& fields, const Grid& grid,
                        const std::vector<SeriesEntry>& entries);

/// About the size of one.
double xdmf_bytes(const Grid& grid, Index entries);

/// Whether the text is the start of such a series.
bool opens_xdmf_series(std::string_view text);

}  // namespace spillway
