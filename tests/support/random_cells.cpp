#include "tests/support/random_cells.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace spillway::test {
namespace {

/// With at least two cells, and some axes periodic.
std::string grid_and_faces(Dice& dice, Triple<Index>& shape, bool may_wrap = true) {
  shape[0] += cell_count(shape) == 1 ? 1 : 0;
  const Triple<double> spacing{dice.real(1, 1.5), dice.real(1, 1.5), dice.real(1, 1.5)};
  std::string text = fmt::format(
      "[grid]\nshape = [{}]\nspacing = [{}]\nprecision = \"{}\"\n[boundary]\n",
      fmt::join(shape, ", "), fmt::join(spacing, ", "), dice.pick({"float32", "float64"}));
  for (const char axis : axis_names) {
    if (dice.one_in(2) && may_wrap) {
      text += fmt::format("{0}_min = \"periodic\"\n{0}_max = \"periodic\"\n", axis);
    }
  }
  return text;
}

}  // namespace

RandomScan::RandomScan(Dice& dice, Triple<Index> shape) {
  const bool is_flow = dice.one_in(3);
  const bool periodic_drive = dice.one_in(3);
  const Index axis = dice.between(0, 2);
  const bool all_axes = shape[axis] == 1 || (cell_count(shape) < 3000 && dice.one_in(4));
  std::string text = grid_and_faces(dice, shape, !(is_flow && all_axes));
  text += "[image]\nformula = \"floor(mod(1000 * sin(12.9 * x + 78.2 * y + 37.7 * z), 5))\"\n";
  for (int value = 0; value < 5; ++value) {
    text +=
        fmt::format("[[material]]\nname = \"m{0}\"\nvalue = {0}\nconductivity = {1}\nsolid = {2}\n",
                    value, dice.pick({0.0, 0.3, 1.0, 1.0, 7.0}), value == 0 || dice.one_in(5));
  }
  if (is_flow) {  // So that even a few voxels have some solid.
    text += "[[shape]]\nmaterial = \"m0\"\nwhere = \"x < 1 && y < 1 && z < 1\"\n";
  }
  text += fmt::format("[{}]\naxis = \"{}\"\n", is_flow ? "flow" : "conduction",
                      all_axes ? "all" : std::string{axis_names[axis]});
  text += fmt::format("drive = \"{}\"\n", periodic_drive ? "periodic" : "faces");
  if (!is_flow && !periodic_drive) {
    text += fmt::format("fixed_on = \"{}\"\n", dice.pick({"faces", "centres"}));
  }
  text += fmt::format("tolerance = {}\n", dice.pick({0.99, 0.05, 1e-4}));
  // Conduction's fourth cycle is the first that has momentum.
  const Index cycles = cell_count(shape) < 8000 ? 4 : (cell_count(shape) < 100'000 ? 2 : 1);
  text += fmt::format("max_iterations = {}\n",
                      32 * dice.between(1, is_flow ? ceil_div(cycles, 2) : cycles));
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
