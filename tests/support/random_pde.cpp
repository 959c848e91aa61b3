#include "tests/support/random_pde.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace spillway::test {
namespace {

struct TypedSystem {
  const char* precision;
  Triple<Index> least_shape;  ///< An axis of one cell stays so.
  Index most_steps;
  const char* text;
};

constexpr std::array<TypedSystem, RandomPde::systems> typed_systems{{
    // One sweep with corners, across periodic faces and mirrors.
    {"float32", {2, 2, 2}, 24, R"-(
[pde.fields.u]
initial = "0.8 + 0.1 * sin(x * z + y)"
noise = 0.05
rate = "0.9 * laplace(u) - u * v^2 + 0.3 * exp(-v) * cos(z / 3) + 0.2 * dxz(v)"
[pde.fields.v]
initial = 0.4
noise = 0.2
rate = "0.5 * laplace(v) + u^1.7 * v - 0.6 * v"
[boundary]
x_min = "periodic"
x_max = "periodic"
)-"},
    // Closed faces that vary, a stored constant, and a field that is updated in place.
    {"float64", {6, 6, 6}, 8, R"-(
[pde]
order = 4
method = "rk2"
constants.k = "1 + 0.5 * sin(x + 2 * y - z)"
[pde.fields.u]
initial = "cos(x / 2 + y / 3) * sin(z / 4)"
rate = "diffuse(k, u) - advect(0.7, -0.4, 0.3 * cos(x), u) - w"
boundary.x_min = { type = "fixed", value = "sin(30 * t) * cos(y)" }
boundary.z_max = { type = "gradient", value = "0.1 * cos(x)" }
[pde.fields.w]
rate = "tanh(u) - 0.7 * w + dz(u)"
[boundary]
y_min = "periodic"
y_max = "periodic"
)-"},
    // The leapfrog and a scratch array, between mirrors of both signs.
    {"float32", {2, 1, 2}, 24, R"-(
[pde.fields.u]
initial = "sin(x / 2) * cos(z / 3)"
initial_rate = "0.3 * cos(x)"
acceleration = "2 * laplace(u) - 0.4 * laplace(laplace(u)) - sin(u) - 0.1 * u_rate"
boundary.z_min = { type = "fixed", value = 0 }
boundary.x_max = { type = "fixed", value = 0 }
)-"},
    // Four turns with the widest closure, on planes of one row.
    {"float32", {14, 14, 1}, 4, R"-(
[pde]
order = 8
method = "rk4"
[pde.fields.u]
initial = "0.5 + 0.3 * sin(x / 3) * cos(y / 4)"
rate = "laplace(u) + u * (1 - u) + exp(-(x - 20 * t)^2 / 9 - y^2 / 30)"
boundary.y_max = { type = "fixed", value = 0.4 }
)-"},
    // Too many fields for one sweep, so their rates are stored.
    {"float64", {2, 1, 2}, 12, R"-(
[pde.fields]
a = { noise = 1, rate = "0.3 * laplace(a) - advect(b, 0, 0.5, a)" }
b = { noise = 1, rate = "0.4 * laplace(b) + c" }
c = { noise = 1, rate = "0.5 * laplace(c) + d" }
d = { noise = 1, rate = "0.6 * laplace(d) + e" }
e = { noise = 1, rate = "0.7 * laplace(e) - a" }
f = { noise = 1, rate = "a * cos(z)" }
[boundary]
z_min = "periodic"
z_max = "periodic"
)-"},
    // Two fused steps, with terms in each coordinate and in time, and a slope along a periodic
    // axis.
    {"float32", {2, 2, 2}, 24, R"-(
[pde.fields.u]
initial = "0.8 + 0.1 * sin(x * z + y)"
noise = 0.05
rate = "0.9 * laplace(u) - u * v^2 + 0.1 * cos(y / 2) * dx(u) + sin(40 * t)"
[pde.fields.v]
initial = 0.4
noise = 0.2
rate = "0.5 * laplace(v) + u * v^2 - (0.6 + 0.1 * cos(z / 3)) * v + 0.2 * sin(x) * u"
[boundary]
x_min = "periodic"
x_max = "periodic"
)-"},
    // Two steps of two turns each, fused across periodic ghosts.
    {"float64", {2, 2, 2}, 12, R"-(
[pde]
method = "rk2"
[pde.fields.u]
initial = "cos(x / 2 + y / 3) * sin(z / 4)"
noise = 0.1
rate = "0.8 * laplace(u) - u^3 + 0.3 * cos(z) * u"
[boundary]
z_min = "periodic"
z_max = "periodic"
)-"},
    // A fused leapfrog, on planes of one row.
    {"float32", {2, 1, 2}, 24, R"-(
[pde.fields.u]
initial = "sin(x / 2) * cos(z / 3)"
initial_rate = "0.3 * cos(x)"
acceleration = "2 * laplace(u) - u^3"
)-"},
    // Fused steps in a medium that is read at its neighbours.
    {"float32", {2, 2, 2}, 24, R"-(
[pde]
constants.k = "1 + 0.5 * sin(x * z)"
[pde.fields.u]
initial = "sin(x / 2) * cos(y / 3)"
noise = 0.1
rate = "diffuse(k, u)"
[boundary]
all = "periodic"
)-"},
}};

}  // namespace

RandomPde::RandomPde(Dice& dice, Triple<Index> shape, int system) {
  const TypedSystem& typed = typed_systems.at(system);
  for (int axis = 0; axis < 3; ++axis) {
    shape[axis] = typed.least_shape[axis] == 1 ? 1 : std::max(shape[axis], typed.least_shape[axis]);
  }
  const Triple<double> spacing{dice.real(1, 1.5), dice.real(1, 1.5), dice.real(1, 1.5)};
  std::string text = fmt::format("[grid]\nshape = [{}]\nspacing = [{}]\nprecision = \"{}\"\n",
                                 fmt::join(shape, ", "), fmt::join(spacing, ", "), typed.precision);
  text += typed.text;
  text += fmt::format("[time]\ndt = 0.013\nend = {}\n",
                      0.013 * dice.real(0, static_cast<double>(typed.most_steps)));
  text +=
      fmt::format("[receivers]\nposition = [0.3, 0.7, {}]\n", 0.6 * static_cast<double>(shape[2]));
  text += fmt::format("[output]\nhistory_every = {}\n", dice.between(1, 5));
  text += system < 4 && dice.one_in(2) ? "[[statistic]]\nfield = \"u\"\ntype = \"rms\"\n" : "";
  folder_.write("deck.toml", text);
}

}  // namespace spillway::test
