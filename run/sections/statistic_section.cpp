#include "run/sections/statistic_section.hpp"

#include <cmath>

#include <fmt/format.h>

#include "run/sections/field_names.hpp"
#include "run/sections/keys.hpp"
#include "run/sections/output_section.hpp"

namespace spillway {
namespace {

constexpr std::size_t most_statistics = 64;

std::string read_dataset_name(const DeckValue& key) {
  constexpr std::size_t longest = 64;
  std::string name = key.text();
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter == '.';
  };
  if (name.empty() || name.size() > longest || !std::ranges::all_of(name, is_plain)) {
    key.refuse(
        fmt::format("it names a dataset, so give up to {} of the letters a to z, digits, '_', '-' "
                    "and '.', such as \"focus\"",
                    longest));
  }
  return name;
}

double read_frequency(const DeckValue& key, const Clock& clock) {
  if (!key) {
    key.expected("the frequency to fit, in Hz");
  }
  const double frequency = key.positive();
  if (const double highest = 0.49 / clock.dt; frequency > highest) {
    key.refuse(fmt::format(
        "steps of {:.6g} s show frequencies up to {:.4g} Hz; lower it, or lower time.dt", clock.dt,
        highest));
  }
  return frequency;
}

/// The first step at or after a time.
Index first_step_from(double start, const Clock& clock) {
  constexpr double rounding = 1e-9;
  const double step = std::ceil(start / clock.dt * (1 - 1e-15) - rounding);
  const bool in_run = start <= clock.end * (1 + 1e-15) + rounding * clock.dt;
  return in_run ? std::min(static_cast<Index>(step), clock.steps) : max_steps + 1;
}

/// Why the run is too short for it, if it is.
std::optional<std::string> shortfall_of(const StatisticSpec& statistic, const Clock& clock) {
  if (statistic.first_step > clock.steps) {
    return fmt::format("it starts after the run ends, at {:.6g} s", clock.end);
  }
  const double seconds = clock.end - clock.time(statistic.first_step);
  if (statistic.frequency > 0 &&
      (seconds * statistic.frequency < 0.5 || clock.steps - statistic.first_step < 3)) {
    return fmt::format(
        "a fit needs half a period of {:.4g} s and 3 steps, but only {:.4g} s follow its start",
        1 / statistic.frequency, seconds);
  }
  return std::nullopt;
}

/// Squares may leave float32's range, and rounding may cost its sums 2^-26 for each term.
bool needs_wide_sums(const DeckValue& table, const StatisticSpec& statistic,
                     const Equation& equation) {
  constexpr Index most_narrow_terms = Index{1} << 15;
  if (statistic.kind < StatisticSpec::rms || equation.grid().precision == Precision::float64) {
    return false;
  }
  const DeckValue key = table["float64"];
  if (statistic.frequency == 0 || equation.clock.steps - statistic.first_step > most_narrow_terms) {
    key.choose_again(1);
    return true;
  }
  return key.choose(0, 0) != 0;
}

/// A tone's heating comes from its amplitude, which is exact over any length of time. Any other
/// is a mean, and has no frequency.
double frequency_of_heating(const DeckValue& table, const Equation& equation) {
  const std::optional<Sound>& sound = equation.sound;
  if (!sound || !sound->heating) {
    table["type"].refuse(sound ? sound->why_no_heating
                               : "only a [wave] deck has heating; choose another type");
  }
  const DeckValue key = table["frequency"];
  const double stated = key ? read_frequency(key, equation.clock) : 0;
  if (key && sound->tone && std::abs(stated / *sound->tone - 1) > 1e-3) {
    key.refuse(
        fmt::format("the sources are at {:.6g} Hz; give that, or remove this", *sound->tone));
  }
  if (key && !sound->tone) {
    key.note("is not used: the sources are not one endless tone, so all their frequencies heat");
  }
  return sound->tone.value_or(0);
}

void check_dose(const DeckValue& table, const StatisticSpec& statistic, const Equation& equation) {
  if (!equation.freezing_point || statistic.field != equation.shown_fields(true).front()) {
    table["type"].refuse("only the temperature of a [heat] deck has a dose; choose another type");
  }
  if (!table.section("heat")["temperature_unit"]) {
    table.note(
        fmt::format("takes temperatures to be in {}; heat.temperature_unit can say otherwise",
                    *equation.freezing_point > 0 ? "kelvin" : "degrees Celsius"));
  }
}

/// Sets the field or the vector that a statistic is of, and names it after that.
void read_subject(const DeckValue& table, const Equation& equation, StatisticSpec& statistic) {
  const DeckValue key = table["field"];
  KeyList names;
  for (const VectorField& vector : equation.vectors) {
    names.emplace_back(vector.name);
  }
  for (const FieldId field : equation.shown_fields(false)) {
    names.emplace_back(equation.fields()[field].name);
  }
  const bool is_peak = statistic.kind == StatisticSpec::peak;
  const std::size_t chosen = equation.vectors.empty() || (!key && is_peak) ? 0 : key.among(names);
  if (chosen >= equation.vectors.size()) {
    statistic.field = read_field_name(key, equation, true);
    statistic.name = equation.fields()[statistic.field].name;
    return;
  }
  if (!is_peak) {
    key.refuse(R"(a vector has only a type = "peak"; give that, or name one of its components)");
  }
  statistic.components = equation.vectors[chosen].components;
  statistic.field = statistic.components.front();
  statistic.name = equation.vectors[chosen].name;
}

StatisticSpec read_statistic(const DeckValue& table, const Equation& equation, bool extended) {
  table.allow_only(schema::statistic());
  const Clock& clock = equation.clock;
  StatisticSpec statistic{
      .kind = static_cast<StatisticSpec::Kind>(table["type"].choice(schema::statistic()["type"])),

      .cells = read_selection(table, equation.grid()),
      .first_step = first_step_from(table["start"] ? table["start"].non_negative() : 0, clock)};
  read_subject(table, equation, statistic);
  statistic.name = table["name"] ? read_dataset_name(table["name"]) : statistic.name;
  if (statistic.kind == StatisticSpec::spectrum) {
    statistic.frequency = read_frequency(table["frequency"], clock);
  } else if (statistic.kind == StatisticSpec::heating) {
    statistic.frequency = frequency_of_heating(table, equation);
  } else if (table["frequency"]) {
    table["frequency"].refuse(R"(only type = "spectrum" has one; remove it, or change the type)");
  }
  if (statistic.kind == StatisticSpec::dose) {
    check_dose(table, statistic, equation);
  }
  if (const std::optional<std::string> shortfall = shortfall_of(statistic, clock)) {
    const DeckValue key = table[table["start"] ? "start" : "frequency"];
    if (!extended) {
      key.refuse(*shortfall + "; start it earlier, or run for longer");
    }
    key.warn(*shortfall + ", so it is written only once the run is extended");
    statistic.complete = false;
  }
  statistic.wide = needs_wide_sums(table, statistic, equation);
  return statistic;
}

}  // namespace

std::vector<StatisticSpec> read_statistics(const DeckValue& list, const Equation& equation,
                                           bool extended) {
  if (list && !list.is_list()) {
    list.refuse("write each as [[statistic]], with double brackets");
  }
  const std::vector<DeckValue> tables = list ? list.list() : std::vector<DeckValue>{};
  if (tables.size() > most_statistics) {
    list.refuse(fmt::format("there may be at most {}; remove some", most_statistics));
  }
  std::vector<StatisticSpec> statistics;
  for (const DeckValue& table : tables) {
    StatisticSpec statistic = read_statistic(table, equation, extended);
    for (std::size_t i = 0; i < statistics.size(); ++i) {
      if (statistics[i].name == statistic.name && statistics[i].kind == statistic.kind) {
        table["name"].refuse(
            fmt::format("{} would write the same dataset; give one of them a name of its own",
                        tables[i].key()));
      }
    }
    statistics.push_back(std::move(statistic));
  }
  return statistics;
}

}  // namespace spillway
