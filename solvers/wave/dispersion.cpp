#include "solvers/wave/dispersion.hpp"

#include <numbers>

#include "solvers/wave/differences.hpp"

namespace spillway::wave {
namespace {

using std::numbers::pi;

/// The phase that a wave of angular frequency `omega` loses in a second on a path.
double lag_rate(const Settings& settings, const Path& path, const Triple<double>& spacing,
                double dt, double omega) {
  const double k = omega / path.speed;
  double lost = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double per_node = std::abs(k * path.direction[axis] * spacing[axis]);
    if (per_node > 0) {
      const double felt =
          differences_of(settings.radius).squared_wavenumber(std::min(per_node, pi));
      lost += std::pow(path.direction[axis], 2) * (1 - felt / (per_node * per_node));
    }
  }
  return omega * (lost / 2 - std::pow(omega * dt, 2) / 24);
}

double error_on(const Settings& settings, const Band& band, const Path& path,
                const Triple<double>& spacing, double dt) {
  double power = 0;
  double error = 0;
  for (const SpectralLine& line : band.lines) {
    const double lag =
        path.seconds * lag_rate(settings, path, spacing, dt, 2 * pi * line.frequency);
    const double weight = received_power(line, band, settings.domain.grid.dimensions());
    power += weight;
    // Beyond a quarter of a turn, a line is as likely to be anywhere.
    error += weight * (std::abs(lag) < pi / 2 ? std::pow(2 * std::sin(lag / 2), 2) : 2);
  }
  return power > 0 ? std::sqrt(error / power) : 0;
}

/// Of each live point's energy.
formula::Interval centre_times(const Sources& sources) {
  formula::Interval times{HUGE_VAL, -HUGE_VAL};
  for (const SourcePoint& point : sources.live) {
    const double time = sources.wavelets[point.wavelet].centre + point.delay;
    times = hull(times, {time, time});
  }
  return times;
}

}  // namespace

double received_power(const SpectralLine& line, const Band& band, int dimensions) {
  return line.power * std::pow(std::max(line.frequency / band.main, 0.25), dimensions - 3);
}

double dispersion_error(const Settings& settings, const std::vector<Path>& paths,
                        const Triple<double>& spacing, double dt) {
  double worst = 0;
  for (const Band* band : {&settings.sources.shortest_period(), &settings.sources.widest_band()}) {
    const double omega = pi * (band->main + band->highest);
    const Path path = std::ranges::max(paths, {}, [&](const Path& one) {
      return one.seconds * std::abs(lag_rate(settings, one, spacing, dt, omega));
    });
    worst = std::max(worst, error_on(settings, *band, path, spacing, dt));
  }
  return worst;
}

double stepping_error(const Settings& settings, double seconds, double dt) {
  return dispersion_error(settings, {{seconds, 1, {}}}, {}, dt);
}

double middle_time(const Sources& sources) {
  return centre_times(sources).middle();
}

double uncorrected_error(const Sources& sources, double dt, double Wavelet::*width) {
  const double middle = middle_time(sources);
  std::vector<double> farthest(sources.wavelets.size(), -1);
  for (const SourcePoint& point : sources.live) {
    const Wavelet& wavelet = sources.wavelets[point.wavelet];
    const double away =
        std::hypot(wavelet.centre + point.delay - middle, width != nullptr ? wavelet.*width : 0);
    farthest[point.wavelet] = std::max(farthest[point.wavelet], away);
  }
  double worst = 0;
  for (std::size_t i = 0; i < farthest.size(); ++i) {
    double power = 0;
    double error = 0;
    for (const SpectralLine& line : sources.wavelets[i].band.lines) {
      const double omega = 2 * pi * line.frequency;
      power += line.power;
      error += line.power * std::pow(omega * farthest[i] * std::pow(omega * dt, 2) / 24, 2);
    }
    worst = farthest[i] >= 0 ? std::max(worst, std::sqrt(error / power)) : worst;
  }
  return worst;
}

}  // namespace spillway::wave
