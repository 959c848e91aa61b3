#include "tests/support/random_survey.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solvers/sections/boundary.hpp"

namespace spillway::test {
namespace {

enum class Waves { sound, elastic, light };

std::string points_in(Dice& dice, const Triple<Index>& shape, Index count) {
  std::vector<std::string> points(count);
  for (std::string& point : points) {
    Triple<double> place{};
    std::ranges::transform(shape, place.begin(), [&](Index nodes) {
      return dice.real(0, static_cast<double>(nodes - 1));
    });
    point = fmt::format("[{}]", fmt::join(place, ", "));
  }
  return fmt::format("positions = [{}]\n", fmt::join(points, ", "));
}

std::string faces_of(Dice& dice, const Triple<Index>& shape, Waves waves) {
  std::string faces = "[boundary]\n";
  for (int face = 0; face < face_count; ++face) {
    const std::string closed = waves == Waves::light ? dice.pick({"'conductor'", "'magnetic'"})
                                                     : dice.pick({"'free'", "'rigid'"});
    if (shape[face / 2] > 1) {
      faces += fmt::format("{} = {}\n", face_names[face],
                           dice.one_in(2) ? closed
                                          : fmt::format("{{ type = 'absorbing', thickness = {} }}",
                                                        dice.between(8, 11)));
    }
  }
  return faces;
}

std::string medium_of(Dice& dice, Waves waves) {
  if (waves == Waves::sound) {
    return fmt::format(
        "[wave]\nvelocity = '1500 + 200 * sin(x / 3 + y / 4 + z / 5)'\norder = {}\n[[source]]\n",
        dice.pick({2, 4, 8}));
  }
  return waves == Waves::elastic ? "[elastic]\nvp = '2000 + z'\nvs = 'x < 4.2 ? 0 : 1000'\ndensity "
                                   "= 2000\n[[source]]\nforce = [1, 0, 2]\n"
                                 : "[maxwell]\npermittivity = '2 + sin(x / 3 + z / "
                                   "5)'\n[[source]]\ndirection = [1, 2, 3]\n";
}

}  // namespace

RandomSurvey::RandomSurvey(Dice& dice, const Triple<Index>& largest, bool gradient) {
  const Waves waves =
      gradient ? Waves::sound : dice.pick({Waves::sound, Waves::elastic, Waves::light});
  Triple<Index> shape{};
  std::ranges::transform(largest, shape.begin(), [&](Index most) {
    return dice.between(std::max<Index>(most / 2, 8), most);
  });
  if (!dice.one_in(3)) {
    shape[dice.pick({0, 1, 1, 1, 2})] = 1;
  }
  std::string text = fmt::format("[grid]\nshape = [{}]\nspacing = 1\nprecision = '{}'\n",
                                 fmt::join(shape, ", "), dice.pick({"float32", "float64"}));
  text += medium_of(dice, waves);
  text += fmt::format("wavelet = {{ type = 'ricker', frequency = {}, delay = 0 }}\n",
                      waves == Waves::light ? 1e7 : 60);
  text += faces_of(dice, shape, waves);
  text += "[survey]\n" + points_in(dice, shape, dice.between(1, 4));
  text += "[receivers]\n" + points_in(dice, shape, dice.between(1, 3));
  text += fmt::format("[time]\nsteps = {}\n", dice.between(15, 45));
  deck_ = folder_.write("deck.toml", text);
  if (gradient) {
    run_deck_into(folder_ / "field", deck_, {"run.backend=cpu", "wave.velocity=1710"}, {}, {});
    folder_.write("deck.toml",
                  text + fmt::format("[gradient]\nobserved = 'field/receivers.h5'\nimage = {}\n",
                                     dice.one_in(2)));
  }
}

Overrides random_batches(Dice& dice) {
  Overrides plan{fmt::format("run.shots_at_once={}", dice.between(1, 4))};
  for (const auto& [key, most] :
       {std::pair("slab", 12), {"steps_per_pass", 14}, {"stored_states", 4}}) {
    if (!dice.one_in(4)) {
      plan.push_back(fmt::format("run.{}={}", key, dice.between(1, most)));
    }
  }
  return plan;
}

}  // namespace spillway::test
