#include "run/blow_up.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace spillway {

BlowUp::BlowUp(const std::string& field, Instant instant, const std::string& place,
               std::optional<double> limit)
    : RunError(
          fmt::format("{} has blown up{}{}: it is {} by step {}, t = {:.6g} s", field,
                      place.empty() ? "" : " near ", place,
                      limit ? fmt::format("beyond {:.3g}", *limit) : "non-finite (infinite or NaN)",
                      instant.step, instant.time)) {}

std::string place_text(const Grid& grid, const Triple<double>& position) {
  std::vector<std::string> parts;
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.spans(axis)) {
      parts.push_back(fmt::format("{} = {:.5g}", axis_names[axis], position[axis]));
    }
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

Triple<double> outliers_middle(const StoredGrid& stored, std::span<const Totals> bands) {
  const Selection interior = stored.interior();
  std::vector<Totals> planes(interior[2].count);
  for (std::size_t band = 0; band < bands.size(); ++band) {
    planes[band / (bands.size() / planes.size())].merge(bands[band]);
  }
  const auto first = std::ranges::find_if(planes, &Totals::has_outliers);
  const Index thickness =
      std::find_if_not(first, planes.end(), std::mem_fn(&Totals::has_outliers)) - first;
  const Index z = first - planes.begin() + thickness / 2;
  // A blow-up spreads evenly, so a last cell that is much further on belongs to another.
  const Layout& layout = stored.layout;
  const Index widest =
      planes.size() > 1 && thickness < std::ssize(planes) ? thickness : max_axis_cells;
  const auto middle = [&](Index low, Index high) {
    return std::abs(high - low) <= 2 * widest ? (low + high) / 2 : low + widest / 2;
  };
  const Range cells = planes[z].outliers();
  const Index last = cells.end - 1;
  const Index y = middle(cells.begin / layout.pitch, last / layout.pitch);
  const Index x = layout.ny == 1 ? middle(cells.begin, last) : cells.begin % layout.pitch;
  const Triple<Index> cell{x, y, z};
  Triple<double> position{};
  for (int axis = 0; axis < 3; ++axis) {
    position[axis] = stored.grid.centre(axis, cell[layout.storage_axis(axis)]);
  }
  return position;
}

}  // namespace spillway
