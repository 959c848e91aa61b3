#pragma once

#include "solvers/propagation/paths.hpp"

// Errors are those of a trace, as a relative L2 norm, for whichever live wavelet suffers more.
namespace spillway::propagation {

/// How much a line counts in a trace. In 1D a source's field is the integral of its far field in
/// 3D, and in 2D it is half-way to that.
double received_power(const SpectralLine& line, const Band& band, const Scene& scene);

/// Of the grid's `spacing` and leapfrog's `dt` together, on the worst of the `paths`. Either may be
/// 0. The one slows waves and the other hastens them.
double dispersion_error(const Scene& scene, const std::vector<Path>& paths,
                        const Triple<double>& spacing, double dt);

/// Of `dt` alone, after so long.
double stepping_error(const Scene& scene, double seconds, double dt);

}  // namespace spillway::propagation
