#include "solvers/cahn_hilliard/rounding.hpp"

#include "solvers/cells.hpp"
#include "solvers/sections/patch.hpp"
#include "solvers/sections/precision.hpp"

namespace spillway::cahn_hilliard {
namespace {

/// It is NaN where it would need a cell outside the patch.
std::vector<double> laplacian_on(const Patch& patch, const std::vector<double>& values,
                                 const Settings& settings) {
  const Grid& grid = settings.grid;
  std::vector<double> result(values.size());
  for (Index item = 0; item < 6 * patch.cells(); ++item) {
    const Index cell = item / 6;
    const auto axis = static_cast<int>(item % 6 / 2);
    const Index place = patch.place(cell, axis);
    const Index next =
        (settings.periodic[axis] ? wrap : mirror)(place + 2 * (item % 2) - 1, grid.shape[axis]);
    const double other = patch.sides()[axis].contains(next)
                             ? values[cell + (next - place) * patch.stride(axis)]
                             : double{NAN};
    result[cell] += (other - values[cell]) / (grid.spacing[axis] * grid.spacing[axis]);
  }
  return result;
}

/// The fastest change at the start, in a second, near a cell.
double first_rate(Settings& settings, const Triple<Index>& cell) {
  const Patch patch(settings.grid, cell, 8000);
  std::vector<double> potential = patch.read(settings.initial);
  const std::vector<double> bend = laplacian_on(patch, potential, settings);
  for (std::size_t i = 0; i < potential.size(); ++i) {
    potential[i] = settings.well.slope(potential[i] - settings.middle) - settings.kappa * bend[i];
  }
  double fastest = 0;
  for (const double value : laplacian_on(patch, potential, settings)) {
    fastest = std::fmax(fastest, settings.mobility * std::abs(value));
  }
  return fastest;
}

}  // namespace

double float32_error(Settings& settings, const Clock& clock) {
  const Census& start = settings.initial.extremes();
  const double spread = (start.max - start.min) / 2;
  if (clock.steps == 0 || spread + settings.noise == 0) {
    return 0;  // Nothing changes.
  }
  const double rate =
      std::max(first_rate(settings, start.lowest), first_rate(settings, start.highest));
  // Noise is smoothed within a few steps.
  const double change = std::max(settings.noise, std::min(rate * clock.end, spread));
  const double stored =
      std::max(start.max - settings.middle, settings.middle - start.min) + settings.noise;
  return float32_rounding *
         (static_cast<double>(clock.steps + 2) * std::max(stored, change) +
          std::abs(settings.middle)) /
         change;
}

}  // namespace spillway::cahn_hilliard
