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

/// The end of [wave], and then sections of their own.
std::string random_medium(Dice& dice, const Triple<Index>& shape, const Triple<double>& spacing) {
  const bool is_lossy = !dice.one_in(4);
  std::string text = is_lossy && dice.one_in(4)
                         ? "density = 1000\n"
                         : "density = \"1000 + 850 * sin(0.9 * x + 1.3 * y + 0.7 * z)\"\n";
  if (is_lossy) {
    text += dice.pick(
        {"q = \"20 + 9 * cos(x - y + z)\"\n",
         "q = \"20 + 9 * cos(x - y + z)\"\nabsorption_power = \"1.2 + 0.2 * sin(x + z)\"\n"});
  }
  text += dice.one_in(2) ? "initial = \"0.1 * cos(x + 0.7 * y + 0.3 * z)\"\n" : "";
  text += is_lossy && dice.one_in(2) ? "[[statistic]]\ntype = \"heating\"\n" : "";
  Triple<double> middle{};
  double diameter = 5;
  for (int axis = 0; axis < 3; ++axis) {
    middle[axis] = spacing[axis] * static_cast<double>(shape[axis] - 1) / 2;
    diameter = shape[axis] > 1 ? std::min(diameter, middle[axis]) : diameter;
  }
  return text + fmt::format(R"([[source]]
disc = {{ centre = [{}], normal = [1, 2, 3], diameter = {} }}
pressure = 2
wavelet = {{ type = "sine", frequency = {} }}
)",
                            fmt::join(middle, ", "), diameter, dice.pick({0.3, 0.3, 0.003}));
}

}  // namespace

RandomWave::RandomWave(Dice& dice, Triple<Index> shape, std::optional<Plain> plain) {
  const bool real_media = dice.one_in(2) && !plain;
  shape[0] += cell_count(shape) == 1 ? 1 : 0;
  const Triple<double> spacing{dice.real(1, 1.5), dice.real(1, 1.5), dice.real(1, 1.5)};
  const int order = plain ? plain->order : dice.pick({2, 4, 8, 8});
  const auto position = [&] { return random_position(dice, shape, spacing); };

  std::string text = fmt::format("[grid]\nshape = [{}]\nspacing = [{}]\nprecision = \"{}\"\n",
                                 fmt::join(shape, ", "), fmt::join(spacing, ", "),
                                 plain ? plain->precision : dice.pick({"float32", "float64"}));
  text += fmt::format("[wave]\norder = {}\npeak_pressure = {}\n", order, dice.one_in(2));
  // A thin bed makes the run average the formula over the cells.
  text += fmt::format("velocity = \"1.6 + 0.4 * sin(0.2 * x + 0.13 * y + 0.17 * z){}\"\n",
                      dice.one_in(4) && !plain ? " - 0.3 * (abs(z - 3.1) < 0.2)" : "");
  text += real_media ? random_medium(dice, shape, spacing) : "";
  text += fmt::format("[time]\ndt = {}\nsteps = {}\n", real_media ? 0.1 : 0.2,
                      dice.between(real_media || plain ? 7 : 1, real_media ? 13 : 27));
  text += random_faces(dice, shape, order);
  for (const char* wavelet : {R"(type = "ricker", frequency = 0.3, delay = 1)",
                              R"(type = "tone_burst", frequency = 0.4, cycles = 3)"}) {
    text += fmt::format("[[source]]\nwavelet = {{ {} }}\ndelay = \"0.3 * sin(x + z)\"\n", wavelet);
    text += fmt::format("line.start = {}\n", position());
    text += fmt::format("line.end = {}\n", position());
    text += fmt::format("line.count = {}\n", 1 + std::min<Index>(shape[0] / 3, 1000));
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
