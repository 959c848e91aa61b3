#include "tests/support/random_parts.hpp"

#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace spillway::test {
namespace {

/// `time` is what stands for t in its formulas.
std::string random_surface(Dice& dice, const char* time, bool must_cool) {
  const auto surface = dice.pick<std::string>({
      R"-({ type = "fixed", value = "300 + 9 * sin(x + y + z + @)" })-",
      R"-({ type = "convective", coefficient = "2 + sin(@)", ambient = 290 })-",
      R"-({ type = "surface", flux = "9 * cos(x - y + z - @)", coefficient = "1 + (x + y > 3)", emissivity = 0.2, ambient = 280 })-",
      must_cool ? R"-({ type = "fixed", value = 310 })-" : R"("insulated")",
  });
  const std::size_t mark = surface.find('@');
  return mark == std::string::npos ? surface
                                   : surface.substr(0, mark) + time + surface.substr(mark + 1);
}

std::string random_laws(Dice& dice) {
  return dice.pick(
      {"conductivity = 2\nheat_capacity = 9\n", "conductivity = [1, 3, 2]\nheat_capacity = 7\n",
       "conductivity = 1\nheat_capacity = 8\nlatent_heat = 30\nsolidus = 300\nliquidus = 302\n",
       "conductivity = \"1 + T / 300\"\nheat_capacity = \"5 + T / 100\"\n"});
}

/// In slanted layers, or in noise. The first cells hold one of each.
std::string random_labels(Dice& dice, const Triple<Index>& shape) {
  const double pitch = dice.pick({0.2, 0.5, 1e5});
  std::string labels;
  for (Index cell = 0; cell < cell_count(shape); ++cell) {
    const Index row = cell / shape[0];
    const Index slant = 10 * (cell % shape[0]) + 17 * (row % shape[1]) + 6 * (row / shape[1]);
    const double level = 1.5 + 1.4 * std::sin(pitch * static_cast<double>(slant) / 10);
    labels.push_back(static_cast<char>(cell < 3 ? cell : static_cast<Index>(level)));
  }
  return labels;
}

}  // namespace

RandomParts::RandomParts(Dice& dice, Triple<Index> shape) {
  shape[0] = std::max<Index>(shape[0], 3);
  const bool is_steady = dice.one_in(5);
  const bool has_parts = !dice.one_in(5);
  const char* time = is_steady || dice.one_in(3) ? "1" : "t / 99";
  std::string text =
      fmt::format("[grid]\nshape = [{}]\nspacing = [1, 1.2, 0.9]\nprecision = \"{}\"\n",
                  fmt::join(shape, ", "), dice.pick({"float32", "float64"}));
  text += "[heat]\ntemperature_unit = \"kelvin\"\ninitial = \"300 + 5 * sin(x + 2 * y + z)\"\n";
  text += dice.one_in(3)
              ? fmt::format("source = \"9 * exp(-(x - 1 - {0})^2 / 4 - (z - {1} - {0})^2 / 9)\"\n",
                            time, shape[2] / 2)
              : dice.pick({"source = 1\n", "source = \"cos(x + y + z)\"\n"});
  text += is_steady ? "steady = true\ntolerance = 0.3\n" : "temperature_range = [250, 400]\n";
  text += dice.pick({"", "", "perfusion = 1e-7\n", "perfusion = \"1e-7 * (2 + sin(x + z))\"\n"});
  if (has_parts) {
    text += fmt::format("[image]\nfile = \"labels.raw\"\ntype = \"uint8\"\nshape = [{}]\n",
                        fmt::join(shape, ", "));
    folder_.write("labels.raw", random_labels(dice, shape));
    text += "[[material]]\nvalue = 0\nconductivity = 0\n[[material]]\nvalue = 1\nname = \"a\"\n" +
            random_laws(dice);
    text += "[[material]]\nvalue = 2\nname = \"b\"\nsource = 3\n" + random_laws(dice);
    text += dice.one_in(3) ? "" : "[[contact]]\nbetween = [\"a\", \"b\"]\nresistance = 0.4\n";
  } else {
    text += "balance = true\n" + random_laws(dice);
  }
  text += "[boundary]\n";
  text += has_parts ? fmt::format("exposed = {}\n", random_surface(dice, time, true)) : "";
  for (int axis = 0; axis < 3; ++axis) {
    const bool must_cool = axis == 0 && !has_parts;
    const bool periodic = !must_cool && dice.one_in(3);
    for (const char* side : {"min", "max"}) {
      const std::string face = periodic ? R"("periodic")" : random_surface(dice, time, must_cool);
      text += shape[axis] > 1 ? fmt::format("{}_{} = {}\n", axis_names[axis], side, face) : "";
    }
  }
  text += fmt::format("[receivers]\npositions = [[1.1, 0.5, 0.4], [{}, 0.5, 0.4]]\n", shape[0]);
  if (!is_steady) {
    text += dice.one_in(2)
                ? fmt::format("[time]\nsteps = {}\n", dice.between(1, 23))
                : fmt::format("[time]\nmethod = \"rkl\"\ndt = 2\nsteps = {}\n", dice.between(1, 3));
    text += fmt::format("[output]\nhistory_every = {}\n", dice.between(1, 9));
    text += dice.one_in(2)
                ? fmt::format("[[statistic]]\ntype = \"{}\"\n", dice.pick({"maximum", "dose"}))
                : "";
  }
  folder_.write("deck.toml", text);
}

}  // namespace spillway::test
