#include "run/sections/output_section.hpp"

#include <fmt/format.h>

#include "io/output/output_names.hpp"
#include "run/sections/keys.hpp"
#include "run/sections/run_section.hpp"
#include "solvers/sections/clock.hpp"
#include "solvers/sections/grid_section.hpp"
#include "solvers/sections/keys.hpp"

namespace spillway {
namespace {

Range read_kept_cells(const DeckValue& crop, const DeckValue& slice, Index cells) {
  if (crop && slice) {
    slice.refuse(fmt::format("{} is given too; keep one of them", crop.key()));
  }
  if (crop) {
    return read_crop(crop, cells);
  }
  if (slice.is_text()) {
    slice.choice(schema::output()["slice"]["x"]);
    return {cells / 2, cells / 2 + 1};
  }
  if (slice) {
    const Index cell = slice.integer(0, cells - 1);
    return {cell, cell + 1};
  }
  return {0, cells};
}

}  // namespace

Selection read_selection(const DeckValue& section, const Grid& grid) {
  Triple<Index> strides{1, 1, 1};
  if (const DeckValue stride = section["stride"]; stride.is_list()) {
    strides = read_counts(stride);
  } else if (stride) {
    strides.fill(stride.integer(1, max_axis_cells));
  }
  const KeyList axes = schema::crop().names();
  const DeckValue crop = section["crop"].allow_only(schema::crop());
  const DeckValue slice = section["slice"].allow_only(schema::output()["slice"]);
  Selection selection;
  for (int axis = 0; axis < 3; ++axis) {
    const Range kept = read_kept_cells(crop[axes[axis]], slice[axes[axis]], grid.shape[axis]);
    const Index count = ceil_div(kept.size(), strides[axis]);
    selection[axis] = {kept.begin, count, count > 1 ? strides[axis] : 1};
  }
  return selection;
}

std::filesystem::path read_output_directory(const DeckValue& section) {
  const std::filesystem::path named = section["directory"] ? section["directory"].text() : "out";
  const std::optional<Portion> part = read_part(section.section("run"));
  return part ? named / output_names::survey_part(part->index) : named;
}

OutputSettings read_output(const DeckValue& section, const Grid& grid) {
  section.allow_only(schema::output());
  OutputSettings settings{.directory = read_output_directory(section),
                          .cells = read_selection(section, grid)};
  if (const DeckValue every = section["every"]) {
    settings.every = every.integer(1, max_steps);
  }
  if (const DeckValue interval = section["interval"]) {
    if (settings.every) {
      interval.refuse("output.every is given too; keep one of them");
    }
    settings.interval = interval.positive();
  }
  if (const DeckValue start = section["start"]) {
    settings.start = start.non_negative();
  }
  if (const DeckValue every = section["history_every"]) {
    settings.history_every = every.integer(1, max_steps);
  }
  if (const DeckValue final = section["final"]) {
    settings.final = final.boolean();
  }
  return settings;
}

}  // namespace spillway
