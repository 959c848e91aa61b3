#include "solvers/wave/near_field.hpp"

#include <complex>
#include <map>
#include <numbers>

#include "solvers/propagation/differences.hpp"
#include "solvers/propagation/images.hpp"
#include "solvers/propagation/nearby_sources.hpp"
#include "solvers/propagation/sinc.hpp"

namespace spillway::wave {
namespace {

using std::numbers::pi;
using Complex = std::complex<double>;

constexpr int diffusion_times = 28;
constexpr int wavenumbers = 64;

using Kernel = std::array<double, diffusion_times>;

/// Near a source the error is that of the static field. That is the integral over all time of the
/// field of a pulse of heat, which is a product of one factor for each axis, on the grid too.
class StaticError {
 public:
  explicit StaticError(const Settings& settings) : domain_(settings.domain) {
    for (int axis = 0; axis < 3; ++axis) {
      for (int wave = 0; wave < wavenumbers; ++wave) {
        const double rate = differences_of(settings.radius).squared_wavenumber(wavenumber(wave)) /
                            std::pow(domain_.grid.spacing[axis], 2);
        for (int i = 0; i < diffusion_times; ++i) {
          decay_[axis][wave][i] = std::exp(-rate * time(i));
        }
      }
    }
  }

  /// The grid's field less the exact one.
  double between(const Triple<double>& source, const Triple<double>& receiver) {
    Kernel on_grid;
    Kernel exact;
    on_grid.fill(1);
    exact.fill(1);
    for (int axis = 0; axis < 3; ++axis) {
      if (domain_.grid.spans(axis)) {
        const Kernel& factor = along(axis, source[axis], receiver[axis]);
        const double square = std::pow(receiver[axis] - source[axis], 2);
        for (int i = 0; i < diffusion_times; ++i) {
          on_grid[i] *= factor[i];
          exact[i] *= std::exp(-square / (4 * time(i))) / std::sqrt(4 * pi * time(i));
        }
      }
    }
    double sum = 0;
    for (int i = 0; i < diffusion_times; ++i) {
      sum += (on_grid[i] - exact[i]) * time(i) * log_step;
    }
    return sum;
  }

 private:
  static constexpr double log_step = 0.55;

  static double wavenumber(int wave) { return pi * (wave + 0.5) / wavenumbers; }
  double time(int i) const {
    return std::pow(domain_.unit_length(), 2) * 5e-5 * std::exp(log_step * i);
  }

  const Kernel& along(int axis, double source, double receiver) {
    const auto [entry, is_new] = known_.try_emplace({axis, source, receiver});
    if (!is_new) {
      return entry->second;
    }
    const auto from = sinc_weights(domain_.grid.index_at(axis, source));
    const auto to = sinc_weights(domain_.grid.index_at(axis, receiver));
    for (int wave = 0; wave < wavenumbers; ++wave) {
      const auto transform = [&](const std::vector<CellWeight>& weights) {
        Complex sum = 0;
        for (const CellWeight& part : weights) {
          sum += part.weight * std::polar(1.0, wavenumber(wave) * static_cast<double>(part.cell));
        }
        return sum;
      };
      const double coherence = (transform(from) * std::conj(transform(to))).real() /
                               (wavenumbers * domain_.grid.spacing[axis]);
      for (int i = 0; i < diffusion_times; ++i) {
        entry->second[i] += coherence * decay_[axis][wave][i];
      }
    }
    return entry->second;
  }

  const Domain& domain_;
  Triple<std::array<Kernel, wavenumbers>> decay_{};
  std::map<std::tuple<int, double, double>, Kernel> known_;
};

/// Of a point source of one wavenumber.
Complex exact_field(int dimensions, double k, double distance) {
  const double phase = k * distance;
  if (dimensions == 2) {
    return Complex(-std::cyl_neumann(0, phase), std::cyl_bessel_j(0, phase)) / 4.0;
  }
  return dimensions == 3 ? std::polar(1 / (4 * pi * distance), phase)
                         : std::polar(1 / (2 * k), phase + pi / 2);
}

}  // namespace

double distance_from_radiators(const Settings& settings, const Triple<double>& position) {
  double nearest = HUGE_VAL;
  for (const auto& [point, radiator] : settings.radiators) {
    nearest = std::min(nearest, radiator.distance_to(position));
  }
  return nearest / settings.domain.coarsest_spacing();
}

NearReceivers find_near_receivers(const Settings& settings, double tolerance) {
  constexpr Index most_pairs = 20'000;
  const Domain& domain = settings.domain;
  const NearbySources nearby(settings, source_spread + 1);
  StaticError static_error(settings);
  NearReceivers found;
  Index pairs = 0;
  for (Index number = 0; number < std::ssize(settings.receivers) && pairs < most_pairs; ++number) {
    const Triple<double>& receiver = settings.receivers[number];
    const double speed = settings.speeds.sketch.at(receiver);
    double error = 0;
    double size = 0;
    double nearest = HUGE_VAL;
    for (const SourcePoint* source : nearby.around(receiver)) {
      const Wavelet& wavelet = settings.sources.wavelets[source->wavelet];
      const double strength = source->amplitude * wavelet.peak;
      Complex field = 0;
      for (const MirrorImage& image : images_of(domain, source->position)) {
        const Triple<double> offset = offset_between(domain.grid, image.position, receiver);
        if (nearby.is_near(offset)) {
          const double distance = std::max(length_of(offset), 1e-9 * domain.unit_length());
          nearest = std::min(nearest, distance);
          error += strength * image.sign * static_error.between(image.position, receiver);
          field += image.sign * exact_field(domain.grid.dimensions(),
                                            2 * pi * wavelet.band.main / speed, distance);
          ++pairs;
        }
      }
      size += std::abs(strength * field);
    }
    const bool on_source = nearest < 0.01 * domain.unit_length() && domain.grid.dimensions() > 1;
    error = on_source ? HUGE_VAL : std::abs(error) / size;
    if (size > 0 && error > tolerance && !domain.on_free_surface(receiver)) {
      found = error > found.error ? NearReceivers{found.count, number, error, nearest} : found;
      ++found.count;
    }
  }
  return found;
}

}  // namespace spillway::wave
