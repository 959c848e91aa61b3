#pragma once

#include <span>

#include "solvers/propagation/sources.hpp"

namespace spillway::propagation {

/// Removes leapfrog's dispersion from a whole trace, after Koene and others (2018).
///
/// Steps of dt answer a source of angular frequency w as the exact equation answers one of
/// (2 / dt) sin(w dt / 2), in any medium and on any path. So the trace's spectrum is read at the
/// first and written at the second. The sources are left as they are, and the trace is warped about
/// their `middle_time`, which serves as well if they are short.
struct TraceCorrection {
  double dt;
  Index steps_between_samples;
  double middle_time;

  /// A sample depends on a few later ones, so a trace must have this many after its last step.
  Index samples_beyond(Index steps) const;
  /// Those come out spoilt.
  void operator()(std::span<double> trace) const;
  /// The correction is linear, and this applies its transpose.
  void transposed(std::span<double> trace) const;
};

/// The time that the sources' energy centres on.
double middle_time(const Sources& sources);

/// What is left of the error of stepping, at any distance, once it is removed from the traces. It
/// comes from the energy that the sources send before and after their middle time. It is greater,
/// as `Wavelet::reach` measures, in a trace that holds only a wavelet's beginning. With no `width`,
/// it is the part that the sources' different times cause. It is infinite for a wavelet that lasts.
double uncorrected_error(const Sources& sources, double dt,
                         double Wavelet::*width = &Wavelet::spread);

}  // namespace spillway::propagation
