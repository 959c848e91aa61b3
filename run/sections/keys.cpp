#include "run/sections/keys.hpp"

#include "run/sections/run_section.hpp"
#include "solvers/sections/keys.hpp"

namespace spillway::schema {
namespace {

const Schema& slice() {
  static const Schema plane = either({integer(), choice({"middle"})});
  static const Schema keys = table({{"x", plane, "The one cell to keep along x, from 0", "All"},
                                    {"y", plane, "The same along y", "All"},
                                    {"z", plane, "The same along z", "All"}})
                                 .titled("slice", "A plane, a line or one cell");
  return keys;
}

template <class Option, std::size_t count>
Schema automatic_or(const std::array<Option, count>& options) {
  KeyList names{"auto"};
  for (const Option option : options) {
    names.push_back(name_of(option));
  }
  return choice(names);
}

}  // namespace

const Schema& output() {
  static const Schema keys = table({
      {"directory", text(), "The folder, relative to the working directory", R"(`"out"`)"},
      {"fields", either({list(text()), text()}),
       R"(Their names, such as `["potential", "flux_z"]`)", "The equation's main ones"},
      {"every", integer(), "Steps between snapshots", "No snapshots"},
      {"interval", number(),
       "Seconds between snapshots, in place of `every`. Each is taken at the step nearest its "
       "time, without drift"},
      {"start", number(), "The first snapshot's time. Alone, it gives one snapshot", "0"},
      {"final", boolean(), "Whether to write `final.h5`", "`true`"},
      {"history_every", integer(), "Steps between rows of `history.csv`",
       "10, or 100 from 2^22 cells; it thins out in long runs"},
      {"crop", crop(), "The cells that snapshots and `final.h5` keep"},
      {"stride", either({integer(), list(integer(), 3)}), "They keep one cell in so many", "1"},
      {"slice", slice(), "In place of `crop`, along some axes"},
  });
  return keys;
}

const Schema& statistic() {
  static const Schema keys = table({
      {"field", text(),
       "Its name. The `peak` of elastic waves may be of [`velocity` or "
       "`horizontal_velocity`](elastic.md#peak-ground-velocity)",
       "The equation's, if it has just one main field"},
      {"type", choice({StatisticSpec::kind_names.begin(), StatisticSpec::kind_names.end()}),
       "It is required. `peak` is the largest magnitude. [`dose`](statistics.md#dose) is for heat, "
       "and [`heating`](ultrasound.md#heating-and-dose) for sound"},
      {"frequency", number(), "Hz, up to 0.49 / dt. A spectrum requires it"},
      {"start", number(), "Seconds. It takes each step from this time to the end, both included",
       "0"},
      {"name", text(),
       "The start of its datasets' names: up to 64 letters, digits, `_`, `-` and `.`",
       "The field's"},
      {"crop", crop(), "It then takes only the memory of those cells"},
      {"slice", slice(), "In place of `crop`, along some axes"},
  });
  return keys;
}

const Schema& checkpoint() {
  static const Schema keys = table({
      {"every", integer(), "Steps between checkpoints. Each ends a pass"},
      {"wall_interval", either({number(), text()}),
       R"(Seconds, or `"H:MM:SS"`, from one to the next. It waits for the pass to end)"},
      {"final", boolean(),
       "One at the end, so that the run can be extended. It is taken before a shortened last step",
       "`true` if the section is there"},
  });
  return keys;
}

const Schema& run() {
  static const Schema keys = table({
      {"backend", automatic_or(backend_choices), "`auto` is CUDA if there is a GPU, else the CPU",
       R"(`"auto"`)"},
      {"memory", automatic_or(memory_choices), "Where the grid lives", R"(`"auto"`)"},
      {"prefetch", boolean(), "For `managed`; `false` leaves it to page faults", "`true`"},
      {"gpu_memory", text(), R"(A budget such as `"20 GiB"`, beside the CUDA context)",
       "What is free"},
      {"cpu_share", either({number(), choice({"auto"})}), "The CPU's part of the work, 0 to 1",
       R"(`"auto"`)"},
      {"slab", integer(), "Planes in a tile", "Planned"},
      {"steps_per_pass", integer(), "Steps for each crossing of the link, up to 4096", "Planned"},
      {"fusion", either({boolean(), choice({"auto"})}),
       "Whether to [fuse steps](memory.md#fused-steps) where that is possible", R"(`"auto"`)"},
      {"scratch", text(), "A folder, to [keep the grid in files](large-runs.md#a-grid-in-files)"},
      {"host_memory", text(), R"(A bound on RAM, such as `"8 GiB"`)",
       "No bound; with `scratch`, half of what is available"},
      {"trace", text(), "A file for the timeline"},
      {"shots_at_once", integer(),
       "In a 1D or 2D [survey](surveys.md), the most shots that run side by side", "Planned"},
      {"parts", integer(), "So many jobs [share out a survey](surveys.md#sharing-out-the-shots)"},
      {"part", integer(), "The one that this job runs, from 0"},
      {"stored_states", integer(),
       "The most forward states that [a gradient](gradients.md#memory-and-time) keeps", "Planned"},
  });
  return keys;
}

CommonSections common_sections() {
  return {
      {{"grid", grid(), "The cells. Triples are x, y and z"},
       {"output", output(), "What [the output folder](output.md) gets"},
       {"checkpoint", checkpoint(), "When to write [checkpoints](checkpoints.md)"},
       {"run", run(), "[Memory and back ends](memory.md). None of these keys changes the result"}},
      {receivers_section(receivers()),
       {"statistic", list(statistic()),
        "Up to 64 [statistics](statistics.md), kept for each cell"}}};
}

}  // namespace spillway::schema
