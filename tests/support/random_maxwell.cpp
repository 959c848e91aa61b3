#include "tests/support/random_maxwell.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace spillway::test {
namespace {

std::string random_poles(Dice& dice) {
  std::string text;
  for (const char* pole : {"debye = [{ strength = 3, time = 4e-9 }, { strength = 1, time = 9e-9 }]",
                           "drude = [{ frequency = 5e7, damping = 1e7 }]",
                           "lorentz = [{ strength = 2, frequency = 6e7, damping = 3e7 }]"}) {
    text += dice.one_in(4) ? std::string(pole) + "\n" : "";
  }
  return text;
}

/// Labels in long runs or in noise, or fields. No source lies as low in x as the perfect conductor.
std::string random_medium(Dice& dice, const Triple<Index>& shape) {
  if (dice.one_in(3)) {
    return fmt::format("[maxwell]\npermittivity = {}\nconductivity = {}\npermeability = {}\n",
                       dice.pick({"2", R"-("3 + sin(x + 2 * y - z)")-"}),
                       dice.pick({"0", R"-("1e-3 * (1 + cos(x - y + z))")-"}),
                       dice.pick({"1", R"-("2 + sin(2 * x + y + z)")-"})) +
           random_poles(dice);
  }
  const double pitch = dice.pick({0.1, 0.4, 1e5});
  std::string text = fmt::format(
      "[maxwell]\n[image]\nformula = \"x < {} ? 2 : sin({} * (x + 1.7 * y + 0.6 * z)) > 0.2\"\n",
      shape[0] > 8 ? 2 : 0, pitch);
  text += "[[material]]\nvalue = 0\n" + random_poles(dice);
  text += "[[material]]\nvalue = 1\npermittivity = 4\nconductivity = 2e-3\npermeability = 1.5\n";
  return text + random_poles(dice) + "[[material]]\nvalue = 2\nperfect_conductor = true\n";
}

std::string random_walls(Dice& dice, const Triple<Index>& shape) {
  std::string text = "[boundary]\n";
  for (int axis = 0; axis < 3; ++axis) {
    const bool periodic = dice.one_in(4);
    for (const char* side : {"min", "max"}) {
      const std::string layer =
          fmt::format(R"({{ type = "absorbing", thickness = {} }})", dice.pick({8, 8, 11}));
      const auto face = dice.pick<std::string>({layer, R"("conductor")", R"("magnetic")"});
      text += shape[axis] == 1 ? ""
                               : fmt::format("{}_{} = {}\n", axis_names[axis], side,
                                             periodic ? R"("periodic")" : face);
    }
  }
  return text;
}

}  // namespace

RandomMaxwell::RandomMaxwell(Dice& dice, Triple<Index> shape) {
  shape[0] += cell_count(shape) == 1 ? 1 : 0;
  const Triple<double> spacing{dice.real(1, 1.5), dice.real(1, 1.5), dice.real(1, 1.5)};
  const auto position = [&] {
    Triple<double> place{};
    for (int axis = 0; axis < 3; ++axis) {
      const auto last = static_cast<double>(shape[axis]);
      const double first = axis == 0 && shape[0] > 8 ? 3 : 0;
      const double node = dice.real(first, last);
      place[axis] = spacing[axis] * dice.pick({node, node, node, std::round(node), first, last});
    }
    return fmt::format("[{}]", fmt::join(place, ", "));
  };

  std::string text = fmt::format("[grid]\nshape = [{}]\nspacing = [{}]\nprecision = \"{}\"\n",
                                 fmt::join(shape, ", "), fmt::join(spacing, ", "),
                                 dice.pick({"float32", "float64"}));
  text += random_medium(dice, shape);
  text += random_walls(dice, shape);
  text += fmt::format("[time]\ndt = 1.5e-9\nsteps = {}\n", dice.between(1, 27));
  for (const char* type : {"electric", "magnetic"}) {
    text += fmt::format("[[source]]\ntype = \"{}\"\ndirection = [1, -2, 3]\n", type);
    text += "wavelet = { type = \"ricker\", frequency = 4e7, delay = 8e-9 }\n";
    text += fmt::format("line.start = {}\n", position());
    text += fmt::format("line.end = {}\n", position());
    text += fmt::format("line.count = {}\n", 1 + shape[0] / 3);
    text += fmt::format("position = {}\n", position());
  }
  text += fmt::format("[receivers]\ninterval = {}\npositions = [", dice.pick({1.5e-9, 3e-9, 9e-9}));
  for (int receiver = 0; receiver < 4; ++receiver) {
    text += position() + ",";
  }
  text += fmt::format("]\n[output]\nhistory_every = {}\n", dice.between(1, 9));
  text += dice.one_in(2) ? fmt::format("every = {}\n", dice.between(5, 15)) : "";
  text += dice.one_in(2) ? "[[statistic]]\nfield = \"hy\"\ntype = \"rms\"\n" : "";
  folder_.write("deck.toml", text);
}

}  // namespace spillway::test
