#pragma once

#include "solvers/wave/paths.hpp"

// Errors are those of a trace, as a relative L2 norm, for whichever live wavelet suffers more.
namespace spillway::wave {

/// How much a line counts in a trace. In 1D a source's field is the integral of its wavelet, and in
/// 2D it is half-way to that.
double received_power(const SpectralLine& line, const Band& band, int dimensions);

/// Of the grid's `spacing` and leapfrog's `dt` together, on the worst of the `paths`. Either may be
/// 0. The one slows waves and the other hastens them.
double dispersion_error(const Settings& settings, const std::vector<Path>& paths,
                        const Triple<double>& spacing, double dt);

/// Of `dt` alone, after so long.
double stepping_error(const Settings& settings, double seconds, double dt);

/// The time that the sources' energy centres on.
double middle_time(const Sources& sources);

/// What is left of that error, at any distance, once it is removed from the traces. It comes from
/// the energy that the sources send before and after their middle time.
/// It is greater, as `Wavelet::reach` measures, in a trace that holds only a wavelet's beginning.
/// With no `width`, it is the part that the sources' different times cause.
double uncorrected_error(const Sources& sources, double dt,
                         double Wavelet::*width = &Wavelet::spread);

}  // namespace spillway::wave
