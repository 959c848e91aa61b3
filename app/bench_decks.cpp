#include "app/bench_decks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace spillway {
namespace {

std::string common(const Triple<Index>& shape) {
  return fmt::format("output.final = false\ngrid.shape = [{}]\ngrid.spacing = 1\n",
                     fmt::join(shape, ", "));
}

std::string timed(const Triple<Index>& shape, Index steps) {
  return common(shape) + "grid.precision = \"float32\"\n" + fmt::format("time.steps = {}\n", steps);
}

constexpr const char* ripple = "\"0.5 + 0.1 * sin(x / 9) * cos(y / 7)\"";
constexpr const char* two_materials = R"(image.formula = "mod(x + 2 * y, 23) + mod(x, 17) < 14"
material = [{ value = 0, conductivity = 1, heat_capacity = 1 },
            { value = 1, conductivity = 20, heat_capacity = 3 }]
)";

std::string uniform_heat(const Triple<Index>& shape, Index steps) {
  return timed(shape, steps) +
         fmt::format("heat = {{ conductivity = 1, heat_capacity = 1, initial = {} }}\n", ripple);
}

std::string voxel_heat(const Triple<Index>& shape, Index steps) {
  return timed(shape, steps) + two_materials + fmt::format("heat.initial = {}\n", ripple);
}

/// Sources lie all through the grid, so that the kernels do not work on zeros.
std::string absorbed_waves(const Triple<Index>& shape, Index steps) {
  constexpr Index apart = 48;
  const Index count = std::max<Index>(shape[0] / apart, 2);
  std::string text = timed(shape, steps) + "wave.velocity = 1\n";
  for (Index z = 0; z < shape[2]; z += apart) {
    text += fmt::format(R"([[source]]
wavelet = {{ type = "tone_burst", frequency = 0.03, cycles = 3 }}
plane = {{ start = [0, 0, {0}], first_end = [{1}, 0, {0}], second_end = [0, {1}, {0}], count = [{2}, {2}] }}
)",
                        z, (count - 1) * std::min(apart, shape[0] - 1), count);
  }
  return text;
}

std::string steady_conduction(const Triple<Index>& shape, Index steps) {
  return common(shape) + two_materials + fmt::format("conduction.max_iterations = {}\n", steps);
}

std::string phase_separation(const Triple<Index>& shape, Index steps) {
  return timed(shape, steps) + fmt::format("cahn_hilliard.initial = {}\n", ripple);
}

}  // namespace

std::vector<BenchDeck> bench_decks() {
  return {{"heat", 4, uniform_heat},
          {"heat_materials", 5, voxel_heat},
          {"wave", 12, absorbed_waves},
          {"conduction", 17, steady_conduction},
          {"cahn_hilliard", 4, phase_separation},
          {"general_kernel", 4, uniform_heat, true}};
}

}  // namespace spillway
