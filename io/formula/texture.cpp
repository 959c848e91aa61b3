#include "io/formula/texture.hpp"

#include <cmath>

#include "core/random.hpp"

namespace spillway::formula {
namespace {

constexpr int trials = 256;

/// The values at the start of a line up to a cell long, at `part` of the way, and at its end.
std::vector<Triple<double>> sample_lines(const GridFormula& formula, double part) {
  const Region region = formula.region_of(formula.all());
  std::vector<Triple<double>> lines(trials);
  std::uint64_t state = 0;
  for (Triple<double>& line : lines) {
    Triple<Triple<double>> points{};
    for (int axis = 0; axis < 3; ++axis) {
      const double length = std::min(formula.grid().spacing[axis], region[axis].width()) *
                            (1 + next_random(state)) / 2;
      points[0][axis] = region[axis].low + next_random(state) * (region[axis].width() - length);
      points[1][axis] = points[0][axis] + part * length;
      points[2][axis] = points[0][axis] + length;
    }
    std::ranges::transform(points, line.begin(), [&](const Triple<double>& point) {
      return formula.formula().at(point);
    });
  }
  return lines;
}

}  // namespace

bool is_noise(const GridFormula& formula) {
  const auto jumps = [](const Triple<double>& line) {
    return std::abs(line[1] - line[0]) > std::abs(line[2] - line[0]) / 2;
  };
  return std::ranges::count_if(sample_lines(formula, 1e-4), jumps) > trials / 16;
}

bool is_rough(const GridFormula& formula) {
  const std::vector<Triple<double>> lines = sample_lines(formula, 0.5);
  const auto [low, high] =
      std::ranges::minmax(lines, {}, [](const Triple<double>& line) { return line[1]; });
  const auto bends = [range = high[1] - low[1]](const Triple<double>& line) {
    return std::abs(line[0] - 2 * line[1] + line[2]) > range / 16;
  };
  return std::ranges::count_if(lines, bends) > trials / 6;
}

}  // namespace spillway::formula
