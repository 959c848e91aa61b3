#include "solvers/elastic/guides.hpp"

namespace spillway::elastic {
namespace {

/// Calls `visit(axis, rocks)` with the nodes of a few lines on a face, along each of its axes.
template <class Visit>
void for_each_line(const Settings& settings, int face, const Visit& visit) {
  constexpr Index most_lines = 7;
  const Triple<Index>& shape = settings.domain.grid.shape;
  for (const int turn : {1, 2}) {
    const int axis = (face / 2 + turn) % 3;
    const int across = 3 - face / 2 - axis;
    const Index lines = std::min(most_lines, shape[across]);
    for (Index line = 0; line < lines && shape[axis] > 1; ++line) {
      Triple<Index> node{};
      node[face / 2] = face % 2 * (shape[face / 2] - 1);
      node[across] = line * (shape[across] - 1) / std::max<Index>(lines - 1, 1);
      std::vector<Rock> rocks;
      for (; node[axis] < shape[axis]; ++node[axis]) {
        rocks.push_back(settings.nodes.at(node));
      }
      visit(axis, rocks);
    }
  }
}

/// Whether some solid on a line ends on both sides, at a closed face or at other matter.
bool has_plate(const Domain& domain, int axis, const std::vector<Rock>& rocks) {
  const auto is_solid = [](const Rock& rock) { return rock.matter() == Matter::solid; };
  auto first =
      domain.reflects(2 * axis) ? rocks.begin() : std::ranges::find_if_not(rocks, is_solid);
  first = std::find_if(first, rocks.end(), is_solid);
  return first != rocks.end() &&
         (domain.reflects(2 * axis + 1) || !std::all_of(first, rocks.end(), is_solid));
}

}  // namespace

double sponge_for(const Settings& settings, int face) {
  // These are found by trial on beds and plates in 2D, and are no proof of stability.
  constexpr double most = 0.2;
  constexpr double for_each_contrast = 0.15;
  if (settings.domain.faces[face].thickness == 0) {
    return 0;
  }
  Extremes dense;
  bool is_plate = false;
  for_each_line(settings, face, [&](int axis, const std::vector<Rock>& rocks) {
    is_plate = is_plate || has_plate(settings.domain, axis, rocks);
    for (const Rock& rock : rocks) {
      if (rock.is_dense()) {
        dense.take(rock);
      }
    }
  });
  if (dense.vs.empty()) {
    return 0;
  }
  const double contrast = std::max({dense.vp.high / dense.vp.low, dense.vs.high / dense.vs.low,
                                    dense.density.high / dense.density.low});
  return is_plate ? most : std::min(most, for_each_contrast * std::max(contrast - 1.001, 0.0));
}

bool has_stepped_surface(const Settings& settings) {
  const Inventory& inventory = settings.medium.inventory;
  if (!inventory.has(Matter::solid) || !(inventory.has_void || inventory.has(Matter::gas))) {
    return false;
  }
  return std::ranges::any_of(std::array{0, 1, 2, 3, 4, 5}, [&](int face) {
    Index light_less_dense = 0;
    for_each_line(settings, face, [&](int /*axis*/, const std::vector<Rock>& rocks) {
      light_less_dense += std::ssize(rocks) - 2 * std::ranges::count_if(rocks, &Rock::is_dense);
    });
    return light_less_dense > 0;
  });
}

}  // namespace spillway::elastic
