#include "solvers/heat/rounding.hpp"

#include <cmath>
#include <limits>
#include <numbers>

#include "solvers/heat/limits.hpp"
#include "solvers/heat/trial.hpp"
#include "solvers/sections/precision.hpp"

namespace spillway::heat {
namespace {

constexpr int float32_digits = std::numeric_limits<float>::digits;

/// The time in which the slowest material evens out across the grid.
double diffusion_time(const Settings& settings) {
  const double longest = settings.grid.longest_side() / std::numbers::pi;
  double slowest = 0;
  for (const Material& material : settings.materials) {
    if (material.conductivity > 0) {
      slowest =
          std::max(slowest, material.heat_capacity / material.conductivity * longest * longest);
    }
  }
  return slowest;
}

/// The time in which the faces' films let the mean temperature settle: 0 with a fixed face, and
/// infinite where no face has a temperature.
double film_time(const Settings& settings) {
  double conductance_per_volume = 0;
  for (int number = 0; number < face_count; ++number) {
    const Face& face = settings.faces[number];
    if (face.film) {
      conductance_per_volume += face.film->signal.at(0) / settings.grid.length(number / 2);
    } else if (face.temperature) {
      return 0;
    }
  }
  double capacity = 0;
  for (const Material& material : settings.materials) {
    capacity = std::max(capacity, material.heat_capacity);
  }
  return capacity / conductance_per_volume;
}

/// Whether each step takes the mean so small a part of its way that only a reference at its start
/// resolves that.
bool mean_creeps(const Settings& settings) {
  const bool driven = std::any_of(settings.faces.begin(), settings.faces.end(),
                                  [](const Face& face) { return face.temperature || face.flux; }) ||
                      settings.sources.field.census().min != 0 ||
                      settings.sources.field.census().max != 0;
  return driven && film_time(settings) >
                       std::max(diffusion_time(settings), 0x1p16 * step_limits(settings).automatic);
}

/// The time after which the faces have drawn off an error, however it is spread. It is that of a
/// slab between a face with a temperature and an insulated one.
double forgetting_time(const Settings& settings, const Clock& clock) {
  double capacity = 0;
  double conductivity = HUGE_VAL;
  for (const Material& material : settings.materials) {
    capacity = std::max(capacity, material.heat_capacity);
    conductivity = std::min(conductivity, material.conductivity);
  }
  double time = HUGE_VAL;
  for (int number = 0; number < face_count; ++number) {
    const Face& face = settings.faces[number];
    const double length = settings.grid.length(number / 2);
    const double film = face.film ? std::max(face.film->signal.range(clock).low, 0.0) : HUGE_VAL;
    if (face.temperature) {
      time = std::min(time, capacity * length * (length / (2 * conductivity) + 1 / film));
    }
  }
  return time;
}

/// The temperatures that the run stays between; unbounded with a source or a flux.
formula::Interval temperature_bounds(const Settings& settings, const Clock& clock) {
  formula::Interval all{settings.initial.extremes().min, settings.initial.extremes().max};
  bool bounded = !settings.sources.has_field() && !settings.sources.field.sampled();
  for (const Face& face : settings.faces) {
    if (face.drives() && face.temperature) {
      all = hull(all, face.temperature->signal.range(clock));
    }
    bounded = bounded && !(face.drives() && face.flux);
  }
  return bounded ? all : formula::Interval{-HUGE_VAL, HUGE_VAL};
}

double half_last_place(double magnitude) {
  return std::isfinite(magnitude) && magnitude > 0
             ? std::ldexp(float32_rounding, std::ilogb(magnitude))
             : magnitude;
}

}  // namespace

double float32_reference(const Settings& settings) {
  const Census& initial = settings.initial.census();
  const bool creeps = mean_creeps(settings);
  double low = initial.min;
  double high = initial.max;
  double sum = 0;
  int count = 0;
  for (const Face& face : settings.faces) {
    if (face.temperature && !creeps) {
      const double temperature = face.temperature->signal.at(0);
      low = std::min(low, temperature);
      high = std::max(high, temperature);
      sum += temperature;
      ++count;
    }
  }
  if (low <= 0 && high >= 0) {
    return 0;
  }
  // No difference is then larger than its temperature, and float32 input survives exactly.
  const double destination = count > 0 ? sum / count : initial.mean;
  const double reference =
      low > 0 ? std::min(destination, 2 * low) : std::max(destination, 2 * high);
  const double last_place = std::ldexp(1, std::ilogb(std::max(high, -low)) + 1 - float32_digits);
  return last_place > 0 ? std::trunc(reference / last_place) * last_place : 0;
}

double float32_error(Settings& settings, const Clock& clock, double reference) {
  constexpr double flushed = 1e-30;  // See without_tiny.
  constexpr double longest_trial = 20'000;
  const formula::Interval possible = temperature_bounds(settings, clock);
  if (clock.steps == 0 || possible.width() == 0 ||
      (!settings.conducts() && std::isfinite(possible.width()))) {
    // Nothing changes, unless it is in cells that the census passed over.
    return settings.initial.sampled() ? 2 * float32_rounding * static_cast<double>(clock.steps) : 0;
  }
  const auto farthest = [&](double low, double high) {
    return std::max(reference - low, high - reference);
  };
  const double at_start =
      farthest(settings.initial.extremes().min, settings.initial.extremes().max);
  const double roundings =
      1 + std::min(static_cast<double>(clock.steps), forgetting_time(settings, clock) / clock.dt);
  // Errors spread as heat does, so they never grow. The output is rounded once more.
  const auto error_at = [&](double change) {
    const double stored = std::min(float32_rounding * (at_start + change),
                                   half_last_place(farthest(possible.low, possible.high)));
    return (roundings * (stored + flushed) + stored + float32_rounding * std::abs(reference)) /
           change;
  };
  const auto holds = [&](double change) { return error_at(change) <= rounding_tolerance; };
  if (const double best = std::min(possible.width(), 1e100); !holds(best)) {
    return error_at(best);
  }
  return error_at(least_change(settings, std::min(clock.end, longest_trial * clock.dt), holds));
}

}  // namespace spillway::heat
