#include "run/pictures.hpp"

#include <fmt/format.h>

#include "io/output/pending_file.hpp"
#include "run/extract.hpp"

namespace spillway {
namespace {

/// This rank's part of a section, with NaN in void.
std::vector<double> own_values(Engine& engine, const Equation& equation, ArrayId array,
                               const Selection& cells) {
  const EquationInfo& info = equation.info();
  std::vector<double> own;
  with_real(info.grid.precision, [&]<class Real>(Real) {
    extract<Real>(engine, info, array, cells, [&](Range, std::span<Real> values) {
      for (const Real value : values) {
        own.push_back(info.reference + static_cast<double>(value));
      }
    });
  });
  if (const std::optional<Voids> voids = equation.voids()) {
    auto value = own.begin();
    extract<Label>(engine, info, voids->labels, cells, [&](Range, std::span<Label> labels) {
      for (const Label label : labels) {
        *value = voids->is_void[label] ? std::numeric_limits<double>::quiet_NaN() : *value;
        ++value;
      }
    });
  }
  return own;
}

void write_picture(const std::filesystem::path& path, Engine& engine, const Equation& equation,
                   ArrayId array, const std::string& title, const PreviewStyle& style) {
  const EquationInfo& info = equation.info();
  std::vector<Section> sections = preview_sections(info.grid);
  for (Section& section : sections) {
    const std::vector<double> own = own_values(engine, equation, array, section.cells);
    for (const std::string& part : engine.ranks().gather(bytes_of<double>(own))) {
      std::ranges::copy(values_in<double>(part), std::back_inserter(section.values));
    }
  }
  if (engine.ranks().leads()) {
    write_whole_file(path, draw_preview(title, info.grid, sections, style));
  }
}

}  // namespace

void write_pictures(Engine& engine, Equation& equation, const OutputFolder& folder) {
  const EquationInfo& info = equation.info();
  write_picture(folder / output_names::preview, engine, equation,
                equation.field_array(info.clock.steps, 0),
                equation.iteration() != nullptr
                    ? fmt::format("{} after {} iterations", info.field, info.clock.steps)
                    : fmt::format("{} at t = {:.6g} s", info.field, info.clock.end),
                info.preview);
  if (const std::optional<ArrayId> peak = equation.peak_array()) {
    write_picture(folder / output_names::peak_picture, engine, equation, *peak,
                  "peak " + info.field, {.z_downwards = info.preview.z_downwards});
  }
}

}  // namespace spillway
