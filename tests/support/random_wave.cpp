#include "tests/support/random_wave.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace spillway::test {
namespace {

/// Between nodes, on one, or on a face.
std::string random_position(Dice& dice, const Triple<Index>& shape, const Triple<double>& spacing) {
  Triple<double> position{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto last = static_cast<double>(shape[axis] - 1);
    const double node = dice.real(0, last);
    position[axis] = spacing[axis] * dice.pick({node, node, node, std::round(node), 0.0, last});
  }
  return fmt::format("[{}]", fmt::join(position, ", "));
}

std::string random_faces(Dice& dice, const Triple<Index>& shape, int order) {
  std::string text = "[boundary]\n";
  for (int axis = 0; axis < 3; ++axis) {
    for (const char* side : {"min", "max"}) {
      const std::string layer =
          fmt::format(R"({{ type = "absorbing", thickness = {} }})", dice.pick({8, 8, 11, 19}));
      const std::string free = shape[axis] > order / 2 ? R"("free")" : layer;
      text += fmt::format("{}_{} = {}\n", axis_names[axis], side,
                          dice.pick<std::string>({layer, free, R"("rigid")"}));
    }
  }
  return text;
}

}  // namespace

RandomWave::RandomWave(Dice& dice, Triple<Index> shape) {
  shape[0] += cell_count(shape) == 1 ? 1 : 0;
  const Triple<double> spacing{dice.real(1, 1.5), dice.real(1, 1.5), dice.real(1, 1.5)};
  const int order = dice.pick({2, 4, 8, 8});
  const auto position = [&] { return random_position(dice, shape, spacing); };

  std::string text = fmt::format("[grid]\nshape = [{}]\nspacing = [{}]\nprecision = \"{}\"\n",
                                 fmt::join(shape, ", "), fmt::join(spacing, ", "),
                                 dice.pick({"float32", "float64"}));
  text += fmt::format("[wave]\norder = {}\npeak_pressure = {}\n", order, dice.one_in(2));
  // A thin bed makes the run average the formula over the cells.
  text += fmt::format("velocity = \"1.6 + 0.4 * sin(0.2 * x + 0.13 * y + 0.17 * z){}\"\n",
                      dice.one_in(4) ? " - 0.3 * (abs(z - 3.1) < 0.2)" : "");
  text += fmt::format("[time]\ndt = 0.2\nsteps = {}\n", dice.between(1, 27));
  text += random_faces(dice, shape, order);
  for (const char* wavelet : {R"(type = "ricker", frequency = 0.3, delay = 1)",
                              R"(type = "tone_burst", frequency = 0.4, cycles = 3)"}) {
    text += fmt::format("[[source]]\nwavelet = {{ {} }}\ndelay = \"0.3 * sin(x + z)\"\n", wavelet);
    text += fmt::format("line.start = {}\n", position());
    text += fmt::format("line.end = {}\n", position());
    text += fmt::format("line.count = {}\n", 1 + shape[0] / 3);
    text += fmt::format("position = {}\n", position());
  }
  text += fmt::format("[receivers]\ninterval = {}\npositions = [", dice.pick({0.2, 0.2, 0.6}));
  for (int receiver = 0; receiver < 6; ++receiver) {
    text += position() + ",";
  }
  text += fmt::format("]\n[output]\nhistory_every = {}\n", dice.between(1, 9));
  text += dice.one_in(2) ? fmt::format("every = {}\n", dice.between(5, 15)) : "";
  folder_.write("deck.toml", text);
}

}  // namespace spillway::test
