#include "solvers/propagation/dispersion.hpp"

#include <numbers>

#include "solvers/propagation/differences.hpp"

namespace spillway::propagation {
namespace {

using std::numbers::pi;

/// The phase that a wave of angular frequency `omega` loses in a second on a path.
double lag_rate(const Scene& scene, const Path& path, const Triple<double>& spacing, double dt,
                double omega) {
  const double k = omega / path.speed;
  double lost = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double per_node = std::abs(k * path.direction[axis] * spacing[axis]);
    if (per_node > 0) {
      const Differences differences = differences_of(scene.effective_radius());
      const double within = std::min(per_node, pi);
      const double felt = scene.is_staggered ? std::pow(differences.staggered_wavenumber(within), 2)
                                             : differences.squared_wavenumber(within);
      lost += std::pow(path.direction[axis], 2) * (1 - felt / (per_node * per_node));
    }
  }
  return omega * (lost / 2 - std::pow(omega * dt, 2) / 24);
}

double error_on(const Scene& scene, const Band& band, const Path& path,
                const Triple<double>& spacing, double dt) {
  double power = 0;
  double error = 0;
  for (const SpectralLine& line : band.lines) {
    const double lag = path.seconds * lag_rate(scene, path, spacing, dt, 2 * pi * line.frequency);
    const double weight = received_power(line, band, scene);
    power += weight;
    // Beyond a quarter of a turn, a line is as likely to be anywhere.
    error += weight * (std::abs(lag) < pi / 2 ? std::pow(2 * std::sin(lag / 2), 2) : 2);
  }
  return power > 0 ? std::sqrt(error / power) : 0;
}

}  // namespace

double received_power(const SpectralLine& line, const Band& band, const Scene& scene) {
  const int exponent = scene.domain.grid.dimensions() - 3 + 2 * scene.derivatives;
  return line.power * std::pow(std::max(line.frequency / band.main, 0.25), exponent);
}

double dispersion_error(const Scene& scene, const std::vector<Path>& paths,
                        const Triple<double>& spacing, double dt) {
  double worst = 0;
  for (const Band* band : {&scene.sources.shortest_period(), &scene.sources.widest_band()}) {
    const double omega = pi * (band->main + band->highest);
    const Path path = std::ranges::max(paths, {}, [&](const Path& one) {
      return one.seconds * std::abs(lag_rate(scene, one, spacing, dt, omega));
    });
    worst = std::max(worst, error_on(scene, *band, path, spacing, dt));
  }
  return worst;
}

double stepping_error(const Scene& scene, double seconds, double dt) {
  return dispersion_error(scene, {{seconds, 1, {}}}, {}, dt);
}

}  // namespace spillway::propagation
