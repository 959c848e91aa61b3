#include "run/results.hpp"

#include <fstream>

#include <fmt/format.h>

#include "io/output/ownership.hpp"
#include "run/pictures.hpp"

namespace spillway {
namespace {

void write_picture(const Destination& destination, const std::string& name,
                   const std::string& png) {
  if (destination.leads) {
    write_whole_file(destination.folder / name, png);
  }
}

void write_preview(const Problem& problem, LoadedGrid& grid, const Destination& destination,
                   Instant instant) {
  const Equation& equation = *problem.equation;
  const Phases& phases = problem.phases;
  std::vector<Quantity> shown = problem.snapshots.quantities();
  if (shown.empty()) {
    shown.push_back(quantity_of(equation, equation.shown_fields(true).front()));
  }
  const std::string moment = equation.clock.counts_iterations
                                 ? fmt::format("{} after {} iterations", phases.present().title,
                                               instant.step - phases.first_step())
                                 : fmt::format(" at t = {:.6g} s", instant.time);
  write_picture(destination, output_names::preview,
                draw_quantities(grid, {{shown, select_all(equation.grid().shape)}}, moment));
}

void write_statistics(const Problem& problem, LoadedGrid& grid, const Destination& destination,
                      Instant instant, const std::string& file) {
  std::vector<QuantityGroup> written;
  std::vector<QuantityGroup> drawn;
  std::string picture;
  for (const Statistic& statistic : problem.statistics) {
    if (statistic.file() == file && statistic.result_bytes() > 0) {
      written.push_back(statistic.results(instant.step));
      drawn.push_back(statistic.drawn(instant.step));
      picture = statistic.picture();
    }
  }
  if (!written.empty()) {
    const FieldWriter writer(destination, problem.equation->grid(), file, written, instant);
    writer.write_from_grid(grid, file == output_names::statistics);
    writer.describe();
    write_picture(destination, picture, draw_quantities(grid, drawn, ""));
  }
}

std::optional<std::string> model_picture_obstacle(const std::filesystem::path& path) {
  if (!std::filesystem::exists(std::filesystem::symlink_status(path)) || is_own_output(path)) {
    return std::nullopt;
  }
  return fmt::format(
      "Spillway did not write {}, and leaves it alone; move it away to have the model drawn there",
      path.string());
}

void write_drawn_model(const DrawnModel& model, const OutputFolder& folder, const Listener& warn) {
  for (const auto& [name, contents] : {std::pair{output_names::model, &model.png},
                                       {output_names::model_sections, &model.sections}}) {
    if (contents->empty()) {
      continue;
    }
    if (const auto obstacle = model_picture_obstacle(folder / name)) {
      warn(*obstacle);
    } else {
      write_whole_file(folder / name, *contents);
    }
  }
}

bool holds_other_bytes(const std::filesystem::path& path, const std::string& bytes) {
  std::ifstream file(path, std::ios::binary);
  return std::filesystem::is_regular_file(path) &&
         bytes != std::string(std::istreambuf_iterator<char>(file), {});
}

/// Each field is read for its file and again for each section across the planes, and a spectrum's
/// sums are read so for both amplitude and phase, and then for its focus.
Index bytes_read_for_results(const Equation& equation) {
  Index bytes = 0;
  for (FieldId field = 0; field < std::ssize(equation.fields()); ++field) {
    const FieldSpec& spec = equation.fields()[field];
    const FieldLayout& layout = equation.layout_of(field);
    const Index visits = spec.lifetime == Lifetime::accumulated ? (equation.sound ? 9 : 6) : 3;
    if (spec.lifetime == Lifetime::accumulated || spec.shown == Shown::by_default) {
      bytes += visits * layout.plane_bytes() * layout.planes.size();
    }
  }
  return bytes;
}

}  // namespace

std::filesystem::path write_planned_model(const Problem& problem, const OutputFolder& folder) {
  const DeckValue key = problem.deck.root()["output"]["directory"];
  std::filesystem::path path = folder / output_names::model;
  key.blame([&] { check_creatable(path); });
  const std::string png = draw_model(*problem.equation).png;
  if (std::filesystem::exists(folder / output_names::history) && holds_other_bytes(path, png)) {
    path = folder / output_names::planned_model;
  }
  if (const std::optional<std::string> obstacle = model_picture_obstacle(path)) {
    key.refuse(*obstacle);
  }
  std::filesystem::create_directories(folder.path());
  write_whole_file(path, png);
  return path;
}

void write_model(const Problem& problem, LoadedGrid& grid, const Destination& destination,
                 const Listener& warn) {
  std::vector<Selection> boxes{problem.output.cells};
  for (const Statistic& statistic : problem.statistics) {
    boxes.push_back(statistic.spec().cells);
  }
  write_drawn_model(draw_model(grid, boxes), destination.folder, warn);
}

void write_model(const Problem& problem, const OutputFolder& folder, const Listener& warn) {
  write_drawn_model(draw_model(*problem.equation), folder, warn);
}

void write_results(Problem& problem, LoadedGrid& grid, const Destination& destination,
                   Instant instant) {
  problem.snapshots.write_final(grid, instant);
  for (const char* file : {output_names::peak_field, output_names::statistics}) {
    write_statistics(problem, grid, destination, instant, file);
  }
  write_preview(problem, grid, destination, instant);
}

Index result_bytes(const Problem& problem, bool in_files) {
  Index bytes = problem.snapshots.final_bytes();
  bytes += in_files ? bytes_read_for_results(*problem.equation) : 0;
  for (const Statistic& statistic : problem.statistics) {
    bytes += statistic.result_bytes();
  }
  return bytes;
}

}  // namespace spillway
