#pragma once

#include <string>
#include <vector>

#include "io/output/field_file.hpp"

namespace spillway {

struct SeriesEntry {
  std::string file;  ///< Beside the XDMF file. One of Spillway's own names, so it needs no escapes.
  double time;
};

/// An XDMF 2 time series for each group, of files that each hold all their fields. Only a single
/// group may have several entries.
std::string xdmf_series(const std::vector<FieldGroup>& groups,
                        const std::vector<SeriesEntry>& entries);

/// About the size of one.
double xdmf_bytes(const FieldGroup& fields, Index entries);

/// Whether the text is the start of such a series.
bool opens_xdmf_series(std::string_view text);

}  // namespace spillway
