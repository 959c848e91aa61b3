#include "run/pictures.hpp"

#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "io/field/blocks.hpp"
#include "io/output/model_sections.hpp"
#include "io/output/preview.hpp"
#include "run/extract.hpp"

namespace spillway {
namespace {

/// Gives a quantity in some of the grid's cells, in C order.
using ReadCells = std::function<std::vector<double>(const Quantity&, const Selection&)>;

/// Only the lead gets values.
std::vector<double> read_loaded(LoadedGrid& grid, const Quantity& quantity,
                                const Selection& cells) {
  std::vector<double> own;
  std::vector<Range> own_runs;
  extract<double>(grid, quantity, cells, [&](Index first, std::span<const double> values) {
    own.insert(own.end(), values.begin(), values.end());
    own_runs.push_back({first, first + std::ssize(values)});
  });
  Ranks& ranks = grid.engine().ranks();
  const std::vector<std::string> parts = ranks.gather(bytes_of<double>(own));
  const std::vector<std::string> runs = ranks.gather(bytes_of<Range>(own_runs));
  std::vector<double> all(ranks.leads() ? cell_count(shape_of(cells)) : 0);
  for (std::size_t rank = 0; rank < parts.size(); ++rank) {
    const std::vector<double> values = values_in<double>(parts[rank]);
    auto next = values.begin();
    for (const Range run : values_in<Range>(runs[rank])) {
      std::copy_n(next, run.size(), all.begin() + run.begin);
      next += run.size();
    }
  }
  return all;
}

/// Reads a constant from its input, and rounds it as its array would.
std::vector<double> read_constant(const Equation& equation, FieldId field, Selection cells) {
  const FieldValues& input = equation.fields()[field].values.value();
  const Triple<Index>& shape = equation.stored.shape;
  for (int axis = 0; axis < 3; ++axis) {
    cells[axis].first += equation.stored.margin[axis];
  }
  std::vector<double> values;
  std::vector<double> rows;
  const auto take = [&](const Block& block) {
    const Range wanted = cells[1].positions_in(block.y);
    rows.resize(block.rows() * shape[0]);
    input.volume->read(block, rows);
    for (Index y = wanted.begin; y < wanted.end; ++y) {
      for (Index x = 0; x < cells[0].count; ++x) {
        values.push_back(rows[(cells[1].at(y) - block.y.begin) * shape[0] + cells[0].at(x)]);
      }
    }
  };
  input.key.blame([&] {
    Scan scan(cells[2].count);
    for (Index z = 0; z < cells[2].count; ++z, scan.advance(1)) {
      const Index plane = cells[2].at(z) * shape[1];
      const Index together = cells[1].stride < 4 ? cells[1].count : 1;
      for (Index y = 0; y < cells[1].count; y += together) {
        std::ranges::for_each(
            blocks_of(shape, {plane + cells[1].at(y), plane + cells[1].at(y + together - 1) + 1}),
            take);
      }
    }
  });
  with_element(equation.layout_of(field), [&]<class T>(T) {
    for (double& value : values) {
      value = static_cast<double>(static_cast<T>(value));
    }
  });
  return values;
}

std::vector<double> read_input(const Equation& equation, const Quantity& quantity,
                               const Selection& cells) {
  std::vector<std::vector<double>> parts(quantity.parts.size());
  std::ranges::transform(quantity.parts, parts.begin(),
                         [&](FieldId field) { return read_constant(equation, field, cells); });
  std::vector<double> values = parts.front();
  std::vector<double> stored(parts.size());
  for (std::size_t cell = 0; cell < values.size() && quantity.value; ++cell) {
    std::ranges::transform(parts, stored.begin(), [cell](const auto& part) { return part[cell]; });
    values[cell] = quantity.value(stored);
  }
  return values;
}

/// Where a section's cells lie in the whole grid, if its own grid is those `cells`.
Selection in_grid(Selection section, const Selection& cells) {
  for (int axis = 0; axis < 3; ++axis) {
    section[axis].first = cells[axis].at(section[axis].first);
    section[axis].stride *= cells[axis].stride;
  }
  return section;
}

/// Reads a quantity, with NaN in void.
std::vector<double> read_matter(const Equation& equation, const ReadCells& read,
                                const Quantity& quantity, const Selection& cells) {
  const ModelView& model = equation.model;
  std::vector<double> values = read(quantity, cells);
  if (std::ranges::count(model.is_void, true) > 0) {
    const std::vector<double> labels = quantity.parts.front() == model.labels
                                           ? values
                                           : read(quantity_of(equation, *model.labels), cells);
    for (std::size_t cell = 0; cell < labels.size(); ++cell) {
      values[cell] = model.is_void[static_cast<std::size_t>(labels[cell])] ? NAN : values[cell];
    }
  }
  return values;
}

std::string title_of(const Quantity& quantity) {
  return quantity.unit.empty() || quantity.unit == "1"
             ? quantity.name
             : fmt::format("{} ({})", quantity.name, quantity.unit);
}

/// Lets the most prominent cell of each pixel stand for it, so that thin parts and narrow peaks
/// show. `read` gives some of the section's cells, or nothing on ranks other than the lead.
template <class Read>
void show_prominent(const Quantity& quantity, const Grid& grid, const Read& read,
                    Section& section) {
  constexpr Index most_along_axis = 4096;
  constexpr Index band_rows = 256;
  Selection finer = section.cells;
  for (const int axis : {section.across, section.up}) {
    const Index stride = ceil_div(grid.shape[axis], most_along_axis);
    finer[axis] = {0, ceil_div(grid.shape[axis], stride), stride};
  }
  const Strided columns = finer[section.across];
  const Strided rows = finer[section.up];
  const auto pixel_of = [&](int axis, Index cell) {
    return std::min(cell / section.cells[axis].stride, section.cells[axis].count - 1);
  };
  for (Index first = 0; first < rows.count; first += band_rows) {
    finer[section.up] = {rows.at(first), std::min(band_rows, rows.count - first), rows.stride};
    const std::vector<double> values = read(finer);
    for (Index i = 0; i < std::ssize(values); ++i) {
      double& shown = section.values[pixel_of(section.up, rows.at(first + i / columns.count)) *
                                         section.cells[section.across].count +
                                     pixel_of(section.across, columns.at(i % columns.count))];
      shown = quantity.prominence(values[i]) > quantity.prominence(shown) ? values[i] : shown;
    }
  }
}

/// A section across x costs a read of whole rows, so a very large grid is only sampled.
bool repays_closer_look(const Grid& grid, const Section& section) {
  constexpr Index most_cells = Index{1} << 31;
  return section.cells[section.across].stride * section.cells[section.up].stride > 1 &&
         (grid.dimensions() == 2 || (grid.dimensions() == 3 && grid.cells() <= most_cells));
}

Preview preview_of(const Equation& equation, const ReadCells& read, const Quantity& quantity,
                   const Selection& cells) {
  const Grid grid = selected_grid(equation.grid(), cells);
  Preview preview{title_of(quantity), grid, preview_sections(grid), quantity.about_zero,
                  equation.model.z_downwards};
  const auto read_solid = [&](const Selection& part) {
    return read_matter(equation, read, quantity, in_grid(part, cells));
  };
  for (Section& section : preview.sections) {
    section.values = read_solid(section.cells);
    if (quantity.prominence && repays_closer_look(grid, section)) {
      show_prominent(quantity, grid, read_solid, section);
    }
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (equation.grid().spans(axis) && !grid.spans(axis)) {
      preview.title += fmt::format(", {} = {:.4g} m", axis_names[axis],
                                   equation.grid().centre(axis, cells[axis].first));
    }
  }
  return preview;
}

/// Marks where the source is within a tenth of the strongest that the sections show.
void mark_source(const Equation& equation, const ReadCells& read, Preview& preview) {
  std::vector<std::vector<double>> strengths;
  double strongest = 0;
  for (const Section& section : preview.sections) {
    for (const double value : strengths.emplace_back(
             read(quantity_of(equation, *equation.model.source), section.cells))) {
      strongest = std::max(strongest, std::abs(value));
    }
  }
  for (std::size_t i = 0; i < strengths.size(); ++i) {
    for (const double value : strengths[i]) {
      preview.sections[i].heated.push_back(std::abs(value) > strongest / 10);
    }
  }
}

/// The materials, of which a rare one is the most prominent. Common ones are left to sampling,
/// which keeps their proportions.
Quantity materials_of(const Equation& equation) {
  constexpr double rare = 0.02;
  Quantity labels = quantity_of(equation, *equation.model.labels);
  std::vector<double> rarity;
  double void_rarity = 0;
  for (const MaterialFraction& material : equation.overview.materials) {
    const bool is_void = !equation.model.is_void.empty() && equation.model.is_void[rarity.size()];
    rarity.push_back(material.fraction > 0 ? std::max(rare - material.fraction, 0.0) : 0);
    void_rarity = std::max(void_rarity, is_void ? rarity.back() : 0);
  }
  if (std::ranges::max(rarity) > 0) {
    labels.prominence = [rarity, void_rarity](double label) {
      return std::isnan(label) ? void_rarity : rarity[static_cast<std::size_t>(label)];
    };
  }
  return labels;
}

Quantity medium_of(const Equation& equation) {
  const ModelView& model = equation.model;
  if (model.labels) {
    return materials_of(equation);
  }
  Quantity medium = quantity_of(equation, model.medium.front());
  medium.parts = model.medium;
  medium.value = model.medium_value;
  return medium;
}

Preview model_preview(const Equation& equation, const ReadCells& read) {
  const ModelView& model = equation.model;
  const Grid& grid = equation.grid();
  Preview preview = model.has_medium()
                        ? preview_of(equation, read, medium_of(equation), select_all(grid.shape))
                        : Preview{"", grid, preview_sections(grid), false, model.z_downwards};
  if (model.labels) {
    for (const MaterialFraction& material : equation.overview.materials) {
      if (!model.is_void.empty() && model.is_void[preview.materials.size()]) {
        preview.voids.push_back(preview.materials.size());
      }
      preview.materials.push_back(material.name);
    }
  } else if (model.medium.empty()) {
    preview.materials = {"one material"};
    for (Section& section : preview.sections) {
      section.values.resize(cell_count(shape_of(section.cells)));
    }
  }
  if (model.source) {
    mark_source(equation, read, preview);
  }
  preview.sources = model.sources;
  preview.receivers = equation.receivers.positions;
  return preview;
}

/// Figures blank a field by the sections' void, so that must be of the very cells that they name.
void restore_void(const Equation& equation, const ReadCells& read, const Selection& cells,
                  Preview& view) {
  Quantity labels = materials_of(equation);
  if (!std::exchange(labels.prominence, nullptr)) {
    return;
  }
  const Preview exact = preview_of(equation, read, labels, cells);
  for (std::size_t i = 0; i < exact.sections.size(); ++i) {
    std::vector<double>& shown = view.sections[i].values;
    std::ranges::transform(shown, exact.sections[i].values, shown.begin(),
                           [](double prominent, double own) {
                             return std::isnan(prominent) || std::isnan(own) ? own : prominent;
                           });
  }
}

std::string draw_titled_model(Preview preview) {
  preview.title = preview.materials.empty() ? "model, " + preview.title : "model";
  return draw_previews({preview});
}

DrawnModel draw_model_by(const Equation& equation, const ReadCells& read,
                         const std::vector<Selection>& boxes, bool leads) {
  std::vector<Preview> views{model_preview(equation, read)};
  std::vector<Selection> done{select_all(equation.grid().shape)};
  const std::string png = leads ? draw_titled_model(views.front()) : "";
  for (const Selection& box : equation.model.has_medium() ? boxes : std::vector<Selection>()) {
    if (std::ranges::count(done, box) == 0 && done.size() <= most_previews) {
      views.push_back(preview_of(equation, read, medium_of(equation), done.emplace_back(box)));
    }
  }
  for (std::size_t i = 0; i < views.size() && !views.front().voids.empty(); ++i) {
    restore_void(equation, read, done[i], views[i]);
  }
  if (!leads) {
    return {};
  }
  const bool is_blank = !equation.model.has_medium() && equation.model.sources.empty();
  return {png, is_blank ? "" : model_sections(views)};
}

}  // namespace

std::string draw_quantities(LoadedGrid& grid, const std::vector<QuantityGroup>& groups,
                            const std::string& moment) {
  const ReadCells read = std::bind_front(read_loaded, std::ref(grid));
  std::vector<Preview> previews;
  for (const QuantityGroup& group : groups) {
    for (std::size_t i = 0; i < group.quantities.size() && previews.size() < most_previews; ++i) {
      previews.push_back(preview_of(grid.equation(), read, group.quantities[i], group.cells));
      previews.back().title += moment;
    }
  }
  return grid.engine().ranks().leads() ? draw_previews(previews) : "";
}

DrawnModel draw_model(LoadedGrid& grid, const std::vector<Selection>& boxes) {
  return draw_model_by(grid.equation(), std::bind_front(read_loaded, std::ref(grid)), boxes,
                       grid.engine().ranks().leads());
}

DrawnModel draw_model(const Equation& equation) {
  return draw_model_by(equation, std::bind_front(read_input, std::cref(equation)), {}, true);
}

}  // namespace spillway
