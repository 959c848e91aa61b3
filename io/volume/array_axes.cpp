#include "io/volume/array_axes.hpp"

#include <limits>

#include <fmt/ranges.h>

#include "core/grid.hpp"
#include "core/text.hpp"
#include "io/volume/refusal.hpp"

namespace spillway::volume {

ArrayAxes array_axes(const std::filesystem::path& file, const Extents& extents) {
  if (extents.empty()) {
    refuse(file, "holds a single number; give an array of one, two or three axes");
  }
  std::vector<std::size_t> kept;
  for (std::size_t position = 0; position < extents.size(); ++position) {
    const std::size_t rank_left = kept.size() + extents.size() - position;
    if (extents[position] != 1 || rank_left <= 3) {
      kept.push_back(position);
    }
  }
  if (kept.size() > 3) {
    refuse(file, "holds an array of {} axes; save one time or channel of it, as [z, y, x]",
           kept.size());
  }
  ArrayAxes axes;
  for (std::size_t axis = 0; axis < axes.shape.size() && axis < kept.size(); ++axis) {
    const std::size_t position = kept[kept.size() - 1 - axis];
    axes.position[axis] = position;
    axes.shape[axis] = static_cast<Index>(
        std::min<std::uint64_t>(extents[position], std::numeric_limits<Index>::max()));
  }
  require_usable_shape(file, axes.shape);
  return axes;
}

void refuse_with_datasets(const VolumeFile& request, std::vector<std::string> names) {
  constexpr std::size_t max_listed = 20;
  if (names.empty()) {
    refuse(request.file,
           "holds no array of numbers; save the field as a dataset of integers or floats");
  }
  if (names.size() > max_listed) {
    names.resize(max_listed);
    names.emplace_back("...");
  }
  refuse(request.file, "{}; set 'dataset' to one of {}",
         request.dataset ? fmt::format("has no dataset of numbers named \"{}\"", *request.dataset)
                         : "holds several arrays",
         fmt::join(names, ", "));
}

void require_usable_shape(const std::filesystem::path& file, const Triple<Index>& shape) {
  if (*std::min_element(shape.begin(), shape.end()) < 1) {
    refuse(file, "its shape, {}, has no cells; every axis needs at least one", format_shape(shape));
  }
  if (!within_size_limits(shape)) {
    refuse(file, "its shape, {}, is too large; keep to {} cells an axis and {} in all",
           format_shape(shape), max_axis_cells, max_grid_cells);
  }
}

}  // namespace spillway::volume
