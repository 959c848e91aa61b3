#include "run/survey/gradient_file.hpp"

#include <cmath>

#include "io/output/bulk_writer.hpp"
#include "io/output/preview.hpp"
#include "io/output/xdmf.hpp"

namespace spillway {
namespace {

/// A quantity in some planes of the grid, in the order of storage.
struct Planes {
  const Layout& layout;
  const checkpoint::Shape& shape;
  Range planes;
  std::vector<double> values;

  /// Calls `visit(first, row, columns)` for each row of a selection that lies in them. `first` is
  /// its place in the selection, in the user's order, and the rows come in that order.
  template <class Visit>
  void for_each_row(const Selection& selection, const Visit& visit) const {
    const Selection cells = layout.from_user(selection);
    const Range own = cells[2].positions_in(planes);
    const auto take = [&](Index plane, Index row) {
      visit((layout.swapped() ? row * cells[2].count + plane : plane * cells[1].count + row) *
                cells[0].count,
            &values[((cells[2].at(plane) - planes.begin) * shape.rows + cells[1].at(row)) *
                    shape.columns],
            cells[0]);
    };
    for (Index i = 0; i < own.size() * cells[1].count; ++i) {
      layout.swapped() ? take(own.begin + i % own.size(), i / own.size())
                       : take(own.begin + i / cells[1].count, i % cells[1].count);
    }
  }
};

/// Where next to no wave has come, the quotient would be noise.
double least_illumination(const PartialSums& sums) {
  constexpr double of_the_brightest = 1e-6;
  double brightest = 0;
  for (const Range planes : sums.stretches()) {
    brightest = std::max(brightest, std::ranges::max(sums.total(Adjoint::illumination, planes)));
  }
  return brightest > 0 ? of_the_brightest * brightest : 1;
}

std::vector<double> image_in(const PartialSums& sums, Range planes, double least) {
  std::vector<double> image = sums.total(Adjoint::correlation, planes);
  std::ranges::transform(
      image, sums.total(Adjoint::illumination, planes), image.begin(),
      [least](double correlation, double light) { return correlation / (light + least); });
  return image;
}

/// The few nodes at the sources and receivers would take all the colours.
void clip(Preview& preview) {
  constexpr double part_within = 0.98;
  std::vector<double> sizes;
  for (const Section& section : preview.sections) {
    std::ranges::transform(section.values, std::back_inserter(sizes),
                           [](double value) { return std::abs(value); });
  }
  const auto limit =
      sizes.begin() + static_cast<Index>(part_within * static_cast<double>(sizes.size() - 1));
  std::ranges::nth_element(sizes, limit);
  for (Section& section : preview.sections) {
    for (double& value : section.values) {
      value = *limit > 0 ? std::clamp(value, -*limit, *limit) : value;
    }
  }
}

void write_planes(const Planes& part, const Selection& cells, Precision precision, Index offset,
                  BulkWriter& file) {
  if (!std::ranges::all_of(part.values, [](double value) { return std::isfinite(value); })) {
    throw RunError(
        "the gradient is not finite; check the size and units of the sources and the given traces, "
        "or use grid.precision = \"float64\"");
  }
  with_real(precision, [&]<class Real>(Real) {
    std::vector<Real> packed;
    part.for_each_row(cells, [&](Index first, const double* row, const Strided& columns) {
      packed.resize(columns.count);
      for (Index x = 0; x < columns.count; ++x) {
        packed[x] = static_cast<Real>(row[columns.at(x)]);
      }
      file.write(offset + first * Index{sizeof(Real)}, std::as_bytes(std::span(packed)));
    });
  });
}

}  // namespace

std::string write_gradient(const Problem& problem, const Destination& destination,
                           const PartialSums& sums) {
  const Grid& grid = problem.grid();
  const bool has_image = problem.equation->survey->gradient->has_image;
  FieldGroup group{{"velocity"},
                   selected_grid(grid, problem.output.cells),
                   {},
                   {{"velocity", "Pa^2 s/m"}, {"image", ""}}};
  if (has_image) {
    group.names.emplace_back("image");
  }
  const std::filesystem::path path = destination.folder / output_names::gradient;
  const Instant end{problem.clock().steps, problem.clock().end};
  FieldFile file(path, {group}, end, destination.provenance);
  BulkWriter contents(pending_path(path));
  const double least = has_image ? least_illumination(sums) : 0;
  std::vector<Preview> previews;
  for (std::size_t number = 0; number < group.names.size(); ++number) {
    Preview& preview = previews.emplace_back(Preview{number == 0 ? "gradient by velocity" : "image",
                                                     grid, preview_sections(grid), true, true});
    for (const Range planes : sums.stretches()) {
      const Planes part{
          problem.equation->stored.layout, sums.shape(), planes,
          number == 0 ? sums.total(Adjoint::gradient, planes) : image_in(sums, planes, least)};
      write_planes(part, problem.output.cells, grid.precision, file.offsets()[number], contents);
      for (Section& section : preview.sections) {
        section.values.resize(cell_count(shape_of(section.cells)));
        part.for_each_row(section.cells,
                          [&](Index first, const double* row, const Strided& columns) {
                            for (Index x = 0; x < columns.count; ++x) {
                              section.values[first + x] = row[columns.at(x)];
                            }
                          });
      }
    }
    clip(preview);
  }
  contents.finish();
  file.commit();
  write_whole_file(destination.folder / output_names::description_of(output_names::gradient),
                   xdmf_series({group}, {{output_names::gradient, end.time}}));
  return draw_previews(previews);
}

}  // namespace spillway
