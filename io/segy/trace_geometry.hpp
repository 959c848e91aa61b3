#pragma once

#include "io/segy/trace_headers.hpp"
#include "io/segy/trace_lattice.hpp"

namespace spillway::segy {

/// Works out from their headers how the traces cover x and y, and adds to `header` where they lie.
TraceLattice find_lattice(const VolumeFile& request, const Traces& traces, FileHeader& header);

}  // namespace spillway::segy
