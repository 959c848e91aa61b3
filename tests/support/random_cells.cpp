#include "tests/support/random_cells.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace spillway::test {
namespace {

/// With at least two cells, and some axes periodic.
std::string grid_and_faces(Dice& dice, Triple<Index>& shape) {
  shape[0] += cell_count(shape) == 1 ? 1 : 0;
  const Triple<double> spacing{dice.real(1, 1.5), dice.real(1, 1.5), dice.real(1, 1.5)};
  std::string text = fmt::format(
      "[grid]\nshape = [{}]\nspacing = [{}]\nprecision = \"{}\"\n[boundary]\n",
      fmt::join(shape, ", "), fmt::join(spacing, ", "), dice.pick({"float32", "float64"}));
  for (const char axis : axis_names) {
    if (dice.one_in(2)) {
      text += fmt::format("{0}_min = \"periodic\"\n{0}_max = \"periodic\"\n", axis);
    }
  }
  return text;
}

}  // namespace

RandomConduction::RandomConduction(Dice& dice, Triple<Index> shape) {
  std::string text = grid_and_faces(dice, shape);
  text += "[image]\nformula = \"floor(mod(1000 * sin(12.9 * x + 78.2 * y + 37.7 * z), 5))\"\n";
  for (int value = 0; value < 5; ++value) {
    text += fmt::format("[[material]]\nvalue = {}\nconductivity = {}\n", value,
                        dice.pick({0.0, 0.3, 1.0, 1.0, 7.0}));
  }
  const Index axis = dice.between(0, 2);
  text += fmt::format("[conduction]\naxis = \"{}\"\n",
                      shape[axis] > 1 ? std::string{axis_names[axis]} : "all");
  text += fmt::format("fixed_on = \"{}\"\n", dice.pick({"faces", "centres"}));
  text += fmt::format("tolerance = {}\n", dice.pick({0.99, 0.5, 0.05}));
  text += fmt::format("max_iterations = {}\n", dice.between(1, 66));
  folder_.write("deck.toml", text);
}

RandomCahnHilliard::RandomCahnHilliard(Dice& dice, Triple<Index> shape) {
  std::string text = grid_and_faces(dice, shape);
  text += fmt::format(
      "[cahn_hilliard]\ninitial = \"0.5 + 0.1 * sin(x * z + y)\"\nnoise = 0.1\nseed = {}\n",
      dice.between(0, 1000));
  text += fmt::format("[time]\ndt = 0.0005\nend = {}\n", dice.real(0, 0.01));
  text +=
      fmt::format("[receivers]\nposition = [0.3, 0.7, {}]\n", 0.6 * static_cast<double>(shape[2]));
  text += fmt::format("[output]\nhistory_every = {}\n", dice.between(1, 5));
  folder_.write("deck.toml", text);
}

}  // namespace spillway::test
