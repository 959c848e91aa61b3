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

/// They lie all through the grid, so that the kernels do not work on zeros.
std::string sources_throughout(const Triple<Index>& shape, const char* wavelet,
                               const char* more = "") {
  constexpr Index apart = 48;
  const Index count = std::max<Index>(shape[0] / apart, 2);
  std::string text;
  for (Index z = 0; z < shape[2]; z += apart) {
    text += fmt::format(R"([[source]]
wavelet = {{ {3} }}
{4}
plane = {{ start = [0, 0, {0}], first_end = [{1}, 0, {0}], second_end = [0, {1}, {0}], count = [{2}, {2}] }}
)",
                        z, (count - 1) * std::min(apart, shape[0] - 1), count, wavelet, more);
  }
  return text;
}

std::string absorbed_waves(const Triple<Index>& shape, Index steps) {
  return timed(shape, steps) + "wave.velocity = 1\n" +
         sources_throughout(shape, R"(type = "tone_burst", frequency = 0.03, cycles = 3)");
}

std::string dense_waves(const Triple<Index>& shape, Index steps) {
  return timed(shape, steps) + R"-(wave.velocity = "1500 + 300 * sin(x / 9) * cos(y / 7)"
wave.density = "1400 + 400 * sin(x / 11) * cos(y / 5)"
)-" + sources_throughout(shape, R"(type = "ricker", frequency = 45)");
}

/// A Ricker wavelet's band takes two relaxation terms.
std::string lossy_waves(const Triple<Index>& shape, Index steps) {
  return "wave.q = \"60 + 30 * sin(x / 13)\"\n" + dense_waves(shape, steps);
}

std::string radar(const Triple<Index>& shape, Index steps) {
  return timed(shape, steps) + R"(maxwell = {}
image.formula = "mod(x + 2 * y, 256) < 100"
material = [{ value = 0 }, { value = 1, permittivity = 6, conductivity = 1e-5 }]
)" + sources_throughout(shape, R"(type = "sine", frequency = 5e6)");
}

std::string elastic_waves(const Triple<Index>& shape, Index steps) {
  return timed(shape, steps) + R"-(elastic.vp = "3000 + 300 * sin(x / 9)"
elastic.vs = 1700
elastic.density = 2400
)-" + sources_throughout(shape, R"(type = "ricker", frequency = 60)", "force = [1, 2, 3]");
}

std::string steady_conduction(const Triple<Index>& shape, Index steps) {
  return common(shape) + two_materials + fmt::format("conduction.max_iterations = {}\n", steps);
}

std::string stokes_flow(const Triple<Index>& shape, Index steps) {
  return common(shape) + R"(image.formula = "mod(x + 2 * y, 23) + mod(x, 17) < 9"
material = [{ value = 0 }, { value = 1, solid = true }]
)" + fmt::format("flow = {{ axis = \"z\", max_iterations = {} }}\n", steps);
}

std::string phase_separation(const Triple<Index>& shape, Index steps) {
  return timed(shape, steps) + fmt::format("cahn_hilliard.initial = {}\n", ripple);
}

std::string gray_scott(const Triple<Index>& shape, Index steps) {
  return timed(shape, steps) + fmt::format(R"-(time.dt = 0.5
pde.fields.u = {{ initial = {0}, rate = "0.2 * laplace(u) - u * v^2 + 0.03 * (1 - u)" }}
pde.fields.v = {{ initial = {0}, rate = "0.1 * laplace(v) + u * v^2 - 0.09 * v" }}
)-",
                                           ripple);
}

}  // namespace

std::vector<BenchDeck> bench_decks() {
  return {{"heat", 4, uniform_heat},
          {"heat_materials", 5, voxel_heat},
          {"wave", 12, absorbed_waves},
          {"wave_density", 16, dense_waves},
          {"wave_loss", 28, lossy_waves},
          {"maxwell", 25, radar},
          {"elastic", 48, elastic_waves},
          {"conduction", 27, steady_conduction},
          {"flow", 59, stokes_flow},
          {"cahn_hilliard", 4, phase_separation},
          {.name = "pde", .stored_bytes = 8, .text = gray_scott, .needs_compiler = true},
          {"general_kernel", 4, uniform_heat, true}};
}

}  // namespace spillway
