#include "tests/support/random_elastic.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace spillway::test {
namespace {

/// A smooth solid, or one with water in it and perhaps a ragged void, which is lower in x than any
/// source.
std::string random_rocks(Dice& dice, const Triple<Index>& shape) {
  const std::string section = fmt::format("[elastic]\norder = {}\n", dice.pick({4, 4, 8}));
  const std::string loss = dice.one_in(3) ? "qp = 30\nqs = 20\n" : "";
  if (dice.one_in(2)) {
    return section + loss +
           "vp = \"3000 + 300 * sin(0.3 * x + 0.2 * y - 0.1 * z)\"\nvs = 1500\n"
           "density = \"2000 + 400 * cos(0.1 * x - 0.3 * y + 0.2 * z)\"\n";
  }
  return section +
         fmt::format("[image]\nformula = \"x < {} + sin(1e5 * (y + 0.7 * z)) ? 2 : {}\"\n",
                     shape[0] > 8 ? 1.5 : -9,
                     dice.pick({"z < 7", "sin(1e5 * (x + 1.7 * y + 0.6 * z)) > 0.5"})) +
         "[[material]]\nvalue = 0\nvp = 3000\nvs = 1700\ndensity = 2500\n" + loss +
         "[[material]]\nvalue = 1\nvp = 1500\nvs = 0\ndensity = 1000\n"
         "[[material]]\nvalue = 2\ndensity = 0\n";
}

std::string random_ends(Dice& dice, const Triple<Index>& shape) {
  constexpr Index least_between_closed_faces = 8;
  std::string text = "[boundary]\n";
  for (int axis = 0; axis < 3; ++axis) {
    bool may_close = true;
    for (const char* side : {"min", "max"}) {
      const std::string layer =
          fmt::format(R"({{ type = "absorbing", thickness = {} }})", dice.pick({8, 8, 11}));
      const std::string face =
          may_close ? dice.pick<std::string>({layer, R"("free")", R"("rigid")"}) : layer;
      may_close = face == layer || shape[axis] >= least_between_closed_faces;
      text += shape[axis] == 1 ? "" : fmt::format("{}_{} = {}\n", axis_names[axis], side, face);
    }
  }
  return text;
}

}  // namespace

RandomElastic::RandomElastic(Dice& dice, Triple<Index> shape) {
  shape[0] += cell_count(shape) == 1 ? 1 : 0;
  const Triple<double> spacing{dice.real(1, 1.5), dice.real(1, 1.5), dice.real(1, 1.5)};
  const auto position = [&] {
    Triple<double> place{};
    for (int axis = 0; axis < 3; ++axis) {
      const auto last = static_cast<double>(shape[axis] - 1);
      const double first = axis == 0 && shape[0] > 8 ? 4 : 0;
      const double node = dice.real(first, last);
      place[axis] = spacing[axis] * dice.pick({node, node, node, std::round(node), first, last});
    }
    return fmt::format("[{}]", fmt::join(place, ", "));
  };

  std::string text = fmt::format("[grid]\nshape = [{}]\nspacing = [{}]\nprecision = \"{}\"\n",
                                 fmt::join(shape, ", "), fmt::join(spacing, ", "),
                                 dice.pick({"float32", "float32", "float64"}));
  text += random_rocks(dice, shape);
  text += random_ends(dice, shape);
  text += fmt::format("[time]\ndt = 1e-4\nsteps = {}\n", dice.between(1, 19));
  for (const char* drive :
       {"force = [1, -2, 3]",
        "moment_rate = { xx = 900, zz = -300, xy = 500, xz = 700, yz = -200 }"}) {
    text += fmt::format("[[source]]\n{}\n", drive);
    text += "wavelet = { type = \"ricker\", frequency = 300, delay = 6e-4 }\n";
    text += fmt::format("line.start = {}\n", position());
    text += fmt::format("line.end = {}\n", position());
    text += fmt::format("line.count = {}\n", 2 + std::min<Index>(shape[0] / 8, 20));
    text += fmt::format("position = {}\n", position());
  }
  text += fmt::format("[receivers]\ninterval = {}\npositions = [", dice.pick({1e-4, 2e-4, 6e-4}));
  for (int receiver = 0; receiver < 4; ++receiver) {
    text += position() + ",";
  }
  text += fmt::format("]\n[output]\nhistory_every = {}\n", dice.between(1, 9));
  text += dice.one_in(2) ? fmt::format("every = {}\n", dice.between(5, 15)) : "";
  text += dice.pick({"", "[[statistic]]\ntype = \"peak\"\n",
                     "[[statistic]]\ntype = \"peak\"\nslice = { z = 0 }\n",
                     "[[statistic]]\nfield = \"vz\"\ntype = \"rms\"\n"});
  folder_.write("deck.toml", text);
}

}  // namespace spillway::test
