#include "solvers/pde/stability.hpp"

#include <numbers>

#include "solvers/pde/linearisation.hpp"

namespace spillway::pde {
namespace {

using std::numbers::pi;

bool takes_leapfrog_steps(const System& system) {
  return system.scheme.method == Method::euler &&
         std::ranges::any_of(system.variables, &Variable::has_velocity);
}

/// One wave at one cell.
class Mode {
 public:
  Mode(const System& system, Matrix matrix, double duration)
      : system_(system),
        matrix_(std::move(matrix)),
        rates_(eigenvalues_of(matrix_)),
        duration_(duration) {
    growth = growth_among(rates_);
    fastest = fastest_of(rates_);
  }

  /// What a step multiplies it by, over what it may. A wave that a method makes grow at any step
  /// may double in the run, or in 1,000 steps.
  double excess(double dt) const {
    const double doubling = std::pow(2.0, std::min(dt / duration_, 1e-3));
    double most = 0;
    for (const Complex factor : factors(dt)) {
      most = std::max(most, std::abs(factor) /
                                (factor.real() > 0 ? doubling * std::exp(growth * dt) : 1 + 1e-7));
    }
    return most;
  }

  /// The longest stable step, if that is less than `known`.
  double stable_dt(double known) const {
    constexpr double beyond_all_methods = 4;
    double high = std::min(known, beyond_all_methods / std::abs(fastest));
    if (!std::isfinite(high) || excess(high) <= 1 + 1e-12) {
      return known;
    }
    double low = 0;
    for (int halving = 0; halving < 60 && high - low > 1e-5 * high; ++halving) {
      const double middle = (low + high) / 2;
      (excess(middle) <= 1 + 1e-12 ? low : high) = middle;
    }
    return low;
  }

  double growth = 0;
  Complex fastest = 0;

 private:
  std::vector<Complex> factors(double dt) const {
    const Method method = system_.scheme.method;
    if (takes_leapfrog_steps(system_)) {
      return eigenvalues_of(leapfrog_step(dt));
    }
    std::vector<Complex> all;
    for (const Complex rate : rates_) {
      Complex& factor = all.emplace_back(1);
      for (int power = 1 << static_cast<int>(method); power > 0; --power) {
        factor = 1.0 + factor * rate * (dt / power);
      }
    }
    return all;
  }

  Matrix leapfrog_step(double dt) const {
    Matrix step = matrix_;
    for (std::size_t row = step.size(); row-- > 0;) {
      const std::vector<Complex>& rate =
          system_.variables[row].has_velocity ? step[row + 1] : matrix_[row];
      std::ranges::transform(rate, step[row].begin(), [dt](Complex entry) { return dt * entry; });
      step[row][row] += 1;
    }
    return step;
  }

  const System& system_;
  Matrix matrix_;
  std::vector<Complex> rates_;
  double duration_;
};

/// The same fraction of the shortest wave's angle along each axis.
Triple<double> diagonal(double fraction) {
  return {fraction * pi, fraction * pi, fraction * pi};
}

/// The likeliest to be unstable come first. Mixed derivatives tell apart the signs of the angles.
std::vector<Triple<double>> waves_on(const Grid& grid) {
  constexpr int divisions = 24;
  constexpr std::array fractions{0.0, 0.3, 0.5, 0.65, 1.0, -0.5, -0.65};
  std::vector<Triple<double>> waves{diagonal(1), diagonal(0.5), diagonal(0)};
  for (int part = 1; part < divisions; ++part) {
    waves.push_back(diagonal(static_cast<double>(part) / divisions));
  }
  for (int number = 0; number < 7 * 7 * 5; ++number) {
    const Triple<double> wave{fractions[number / 49] * pi, fractions[number / 7 % 7] * pi,
                              fractions[number % 7] * pi};
    if ((grid.spans(0) || wave[0] == 0) && (grid.spans(1) || wave[1] == 0) &&
        (grid.spans(2) || wave[2] == 0)) {
      waves.push_back(wave);
    }
  }
  return waves;
}

/// Keeps the work for a large system to about a second.
std::size_t affordable_modes(const System& system, std::size_t links) {
  const auto count = static_cast<double>(system.variables.size());
  const double work = 200 + count * (static_cast<double>(links) + 20 * count * count);
  return static_cast<std::size_t>(std::max(3e7 / work, 3.0));
}

/// The least excess of any cell, with waves that the grid is sure to hold.
double least_excess(System& system, Sampler& sampler, const std::vector<CellIndex>& cells,
                    double duration, bool is_exact) {
  const Grid& grid = system.grid();
  double least = HUGE_VAL;
  sampler.start(0);
  for (const CellIndex& cell : cells) {
    const Linearisation linear(system, sampler, cell, {.is_exact = is_exact});
    double most = 1;
    for (const double fraction : {1.0, 0.65, 0.5, 0.0}) {
      Triple<double> wave = diagonal(fraction);
      for (int axis = 0; axis < 3; ++axis) {
        wave[axis] *= 1 - 1 / static_cast<double>(grid.shape[axis]);
      }
      most = std::max(most, Mode(system, linear.for_wave(wave), duration).excess(system.scheme.dt));
    }
    least = std::min(least, most);
  }
  return least;
}

}  // namespace

std::vector<double> sample_times(const System& system, const Clock& clock) {
  constexpr int later = 8;
  const auto uses_time = [&](const Variable& variable) {
    return system.terms[variable.rate].has(of_time) ||
           std::ranges::any_of(variable.faces, [&](const Condition& face) {
             return system.terms[face.datum].has(of_time);
           });
  };
  std::vector times{0.0};
  for (int i = 1; i <= later && std::ranges::any_of(system.variables, uses_time); ++i) {
    // Even times could all fall on the zeros of a sine.
    times.push_back(clock.end * std::pow(static_cast<double>(i) / later, std::numbers::sqrt2));
  }
  return times;
}

Stability::Stability(System& system, const Faces& faces, const FaceStability& at_faces,
                     const std::vector<CellIndex>& cells, const Clock& clock)
    : is_linear(has_linear_differences(system)) {
  Sampler sampler(system);
  std::vector<Linearisation> samples;
  for (const double time : sample_times(system, clock)) {
    for (const CellIndex& cell : cells) {
      sampler.start(time);
      if (Linearisation linear(system, sampler, cell, {.faces = &faces});
          std::ranges::count(samples, linear) == 0) {
        samples.push_back(std::move(linear));
      }
    }
  }
  const double duration = std::max(clock.end, clock.dt);
  const std::vector<Triple<double>> waves = waves_on(system.grid());
  const std::size_t affordable = affordable_modes(system, samples.front().links().size());
  const std::size_t looked_at = std::min(samples.size(), std::max<std::size_t>(affordable / 3, 1));
  std::vector<double> growths(
      std::min(waves.size(), std::max<std::size_t>(affordable / looked_at, 3)));
  for (std::size_t item = 0; item < growths.size() * looked_at; ++item) {
    const std::size_t wave = item / looked_at;
    const Mode mode(system, samples[item % looked_at].for_wave(waves[wave]), duration);
    if (const double dt = mode.stable_dt(stable_dt); dt < stable_dt) {
      stable_dt = dt;
      oscillates = dt * std::abs(mode.fastest) < 0.9 && system.scheme.method != Method::rk4;
    }
    growths[wave] = std::max(growths[wave], mode.growth);
  }
  for (const Complex rate :
       takes_leapfrog_steps(system) ? std::vector<Complex>{} : at_faces.fastest_rates) {
    stable_dt = Mode(system, {{rate}}, duration).stable_dt(stable_dt);
  }
  growth = std::ranges::max(growths);
  // On a coarse grid, the shortest waves may just be the ones that are meant to grow.
  const auto growth_if_finer = [&](const Linearisation& sample) {
    return Mode(system, sample.for_wave(waves[0], 1000), duration).growth;
  };
  is_ill_posed =
      is_linear && growths[0] > 0 &&
      std::any_of(samples.begin(), samples.begin() + static_cast<Index>(looked_at),
                  [&](const auto& sample) { return growth_if_finer(sample) > 1e4 * growth; });
  if (is_linear && clock.dt > stable_dt && looked_at == samples.size()) {
    // A reaction that is stiff at the start may not stay so, and one that is not may calm the rest.
    sure_amplification = std::min(least_excess(system, sampler, cells, duration, false),
                                  least_excess(system, sampler, cells, duration, true));
  }
}

}  // namespace spillway::pde
