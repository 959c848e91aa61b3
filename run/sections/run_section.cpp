#include "run/sections/run_section.hpp"

#include "core/grid.hpp"
#include "core/text.hpp"
#include "run/sections/keys.hpp"

namespace spillway {
namespace {

/// One of `options` by its name, or nothing for "auto" or a missing key.
template <class Option, std::size_t count>
std::optional<Option> read_option(const DeckValue& section, const char* name,
                                  const std::array<Option, count>& options) {
  const std::size_t chosen = section[name] ? section[name].choice(schema::run()[name]) : 0;
  return chosen > 0 ? std::optional(options[chosen - 1]) : std::nullopt;
}

std::optional<double> read_cpu_share(const DeckValue& key) {
  if (!key || (key.is_text() && lower_case(key.text()) == "auto")) {
    return std::nullopt;
  }
  if (!key.is_number() || key.number() < 0 || key.number() > 1) {
    key.expected("\"auto\" or a number from 0 to 1");
  }
  return key.number();
}

void check_suits_files(const DeckValue& section, const PlanOverrides& overrides) {
  if (overrides.memory.value_or(MemoryMode::staged) != MemoryMode::staged) {
    section["memory"].refuse(
        R"(run.scratch keeps the grid in files, which needs "staged"; remove one of the two keys)");
  }
  if (overrides.cpu_share.value_or(0) > 0) {
    section["cpu_share"].refuse(
        "the CPU cannot share a grid that run.scratch keeps in files; remove one of the two keys");
  }
}

}  // namespace

RunSettings read_run(const DeckValue& section) {
  section.allow_only(schema::run());
  RunSettings settings;
  PlanOverrides& overrides = settings.overrides;
  settings.backend = read_option(section, "backend", backend_choices);
  overrides.memory = read_option(section, "memory", memory_choices);
  overrides.cpu_share = read_cpu_share(section["cpu_share"]);
  if (const DeckValue prefetch = section["prefetch"]) {
    overrides.prefetch = prefetch.boolean();
  }
  if (const DeckValue budget = section["gpu_memory"]) {
    settings.gpu_memory = budget.bytes();
  }
  if (const DeckValue fusion = section["fusion"]; fusion.is_text()) {
    fusion.choice(schema::run()["fusion"]);
  } else if (fusion) {
    settings.fusion = fusion.boolean();
  }
  if (const DeckValue bound = section["host_memory"]) {
    settings.host_memory = bound.bytes();
  }
  if (const DeckValue scratch = section["scratch"]) {
    overrides.scratch = scratch.text();
    check_suits_files(section, overrides);
  }
  if (const DeckValue slab = section["slab"]) {
    overrides.slab = slab.integer(1, max_axis_cells);
  }
  if (const DeckValue steps = section["steps_per_pass"]) {
    overrides.steps_per_pass = steps.integer(1, max_steps_per_pass);
  }
  if (const DeckValue trace = section["trace"]) {
    settings.trace = trace.text();
  }
  constexpr Index most_of_either = 4096;
  if (const DeckValue shots = section["shots_at_once"]) {
    settings.shots_at_once = shots.integer(1, most_of_either);
  }
  if (const DeckValue states = section["stored_states"]) {
    settings.stored_states = states.integer(1, most_of_either);
  }
  settings.part = read_part(section);
  return settings;
}

std::optional<Portion> read_part(const DeckValue& section) {
  constexpr Index most_parts = 1'000'000;
  if (!section["part"] && !section["parts"]) {
    return std::nullopt;
  }
  if (!section.section("survey")) {
    section[section["part"] ? "part" : "parts"].refuse(
        "only a [survey] has parts; remove this key");
  }
  const Index parts = section["parts"].integer(1, most_parts);
  return Portion{static_cast<int>(section["part"].integer(0, parts - 1)), static_cast<int>(parts)};
}

}  // namespace spillway
