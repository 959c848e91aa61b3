#include "io/table/number_table.hpp"

#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "io/table/summary_rows.hpp"

namespace spillway {
namespace {

using Path = std::filesystem::path;
using table::refuse_row;
using table::shown;

/// Watches a table's points and commas, either of which may group thousands instead.
class DecimalMarks {
 public:
  void note(const Path& path, Index line, std::string_view number) {
    const std::size_t at = number.find_first_of(".,");
    if (at == std::string_view::npos) {
      return;
    }
    if (first_.empty()) {
      first_ = number;
      first_line_ = line;
      mark_ = number[at];
    } else if (number[at] != mark_) {
      refuse_row(path, line,
                 fmt::format("{} and {} on line {} have different decimal marks; use one kind, and "
                             "no thousands separators",
                             shown(number), shown(first_), first_line_));
    }
    const std::size_t start = number.find_first_not_of("+-");
    const bool could_group = at > start && at - start <= 3 && number[start] != '0' &&
                             number.size() == at + 4 &&
                             number.find_first_of("eE") == std::string_view::npos;
    surely_decimal_ = surely_decimal_ || !could_group;
  }

  /// `usual` is the decimal mark that goes with the file's separator.
  void refuse_if_ambiguous(const Path& path, char usual) const {
    if (!first_.empty() && mark_ != usual && !surely_decimal_) {
      refuse_row(path, first_line_,
                 fmt::format("the '{}' in {} may mark decimals or thousands; write decimals with "
                             "'{}', and no thousands separators",
                             mark_, shown(first_), usual));
    }
  }

 private:
  std::string_view first_;
  Index first_line_ = 0;
  char mark_ = '.';
  bool surely_decimal_ = false;
};

/// In a lone column an empty row may be a lost number, unless the whole file is spaced that way.
void refuse_gaps(const Path& path, std::string_view text, const table::TableForm& form) {
  table::RowReader reader(text, form.separator);
  Index last_line = 0;
  Index spacing = 0;
  while (const std::optional<table::Row> row = reader.next()) {
    const bool is_data = row->line >= form.first_line && row->width() > 0;
    if (is_data && last_line > 0) {
      const Index step = row->line - last_line;
      if (spacing > 0 && step != spacing) {
        refuse_row(
            path, step > spacing ? row->line - 1 : form.first_line,
            "an empty row at or below this line may be a missing sample; fill it in or remove it");
      }
      spacing = step;
    }
    last_line = is_data || row->line == form.first_line - 1 ? row->line : 0;  // The header counts.
  }
}

struct Numbers {
  table::TableForm form;
  std::vector<std::vector<double>> columns;  ///< Empty where the file lacks one, or it is text.
  std::vector<std::string> texts;
  std::vector<Index> lines;
  std::vector<std::string> warnings;
  bool has_summaries = false;  ///< That were left out.
};

double finite_number(const Path& path, const table::Row& row, Index place) {
  const std::string_view cell = row.cells[place];
  const std::optional<double> number = table::to_number(cell);
  if (cell.empty()) {
    refuse_row(path, row.line, fmt::format("column {} is empty; fill it in", place + 1));
  }
  if (!number || !std::isfinite(*number)) {
    refuse_row(path, row.line,
               fmt::format("{} in column {} is not a finite number; write one such as -1250.5, "
                           "without units or thousands separators, or start a remark with #",
                           shown(cell), place + 1));
  }
  return *number;
}

std::string unquoted(std::string_view cell) {
  std::string text(cell);
  for (std::size_t at = 0; (at = text.find("\"\"", at)) != std::string::npos;) {
    text.erase(++at, 1);
  }
  return valid_utf8(text);
}

void warn_of_unused_columns(const Path& path, const table::Wanted& wanted, Numbers& numbers) {
  constexpr std::size_t most_named = 20;
  const table::Row& header = numbers.form.header;
  std::vector<std::string> unused;
  for (Index place = 0; place < header.width() && unused.size() < most_named; ++place) {
    const std::string_view heading = header.cells[place];
    const bool numbers_rows = place == 0 && (heading.empty() || heading == "#");
    if (std::ranges::count(numbers.form.places, std::optional(place)) == 0 && !numbers_rows) {
      unused.push_back(heading.empty() ? fmt::format("number {}", place + 1) : shown(heading));
    }
  }
  std::vector<std::string> known(wanted.columns.size());
  std::ranges::transform(wanted.columns, known.begin(),
                         [](const table::Column& one) { return one.names[0]; });
  if (!unused.empty()) {
    numbers.warnings.push_back(fmt::format("{}:{}: not used: column {}; only {} are read here{}",
                                           path.string(), header.line, fmt::join(unused, ", "),
                                           fmt::join(known, ", "), wanted.other_cure));
  }
}

/// The line from which every row calls itself a summary, or else one beyond the last.
Index first_summary_line(std::string_view text, const table::TableForm& form) {
  Index first = std::numeric_limits<Index>::max();
  table::RowReader reader(text, form.separator);
  while (const std::optional<table::Row> row = reader.next()) {
    if (row->width() > 0) {
      first = table::summary_label(*row) ? std::min(first, row->line)
                                         : std::numeric_limits<Index>::max();
    }
  }
  return first;
}

/// Warns of a row that calls itself a summary, and says whether it is one.
bool is_summary(const Path& path, const table::Row& row, bool drops, Numbers& numbers) {
  const bool dropped =
      drops && numbers.lines.size() > 1 && table::sums_up(row, numbers.form, numbers.columns);
  numbers.warnings.push_back(
      fmt::format("{}:{}: the row {} {}", path.string(), row.line,
                  shown(table::summary_label(row).value_or("")),
                  dropped ? "sums up those above it, and is left out; rename it if it is data"
                          : "is taken as data; remove it if it only sums up the others"));
  numbers.has_summaries = numbers.has_summaries || dropped;
  return dropped;
}

void add_row(const Path& path, const table::Row& row, const table::Wanted& wanted,
             DecimalMarks& marks, Numbers& numbers) {
  const table::TableForm& form = numbers.form;
  if (row.width() < form.least_cells || row.width() > form.most_cells) {
    refuse_row(path, row.line,
               fmt::format("the row that starts {} has {} cell(s), not {}; look for a missing "
                           "value or a stray separator, or start a remark with #",
                           shown(row.cells[0]), row.width(), form.most_cells));
  }
  for (std::size_t column = 0; column < form.places.size(); ++column) {
    const std::optional<Index> place = form.places[column];
    if (place && wanted.columns[column].units.empty()) {
      numbers.texts.push_back(*place < row.width() ? unquoted(row.cells[*place]) : "");
    } else if (place) {
      numbers.columns[column].push_back(finite_number(path, row, *place));
      marks.note(path, row.line, row.cells[*place]);
    }
  }
  numbers.lines.push_back(row.line);
}

/// Whether a comment is a whole row whose name may begin with "#", as in "#1".
bool may_be_named(std::string_view comment, const table::TableForm& form,
                  const table::Wanted& wanted) {
  const auto first = std::ranges::find(form.places, std::optional<Index>(0));
  const bool starts_with_number =
      first != form.places.end() && !wanted.columns[first - form.places.begin()].units.empty();
  const std::optional<table::Row> row = table::RowReader(comment, form.separator).next();
  return row && row->width() == form.header.width() && table::to_number(row->cells[0]) &&
         !starts_with_number;
}

/// The result's header looks into `text`.
Numbers read_numbers(const Path& path, std::string_view text, const table::Wanted& wanted,
                     bool drops_summaries) {
  constexpr std::size_t most_summaries = 16;
  Numbers numbers{table::find_form(path, text, wanted),
                  std::vector<std::vector<double>>(wanted.columns.size())};
  const table::TableForm& form = numbers.form;
  warn_of_unused_columns(path, wanted, numbers);
  const Index summaries_from = first_summary_line(text, form);
  DecimalMarks marks;
  table::RowReader reader(text, form.separator);
  while (const std::optional<table::Row> row = reader.next()) {
    const bool may_be_summary =
        row->line >= summaries_from && numbers.warnings.size() < most_summaries;
    if (row->line >= form.first_line && row->width() > 0 &&
        !(may_be_summary && is_summary(path, *row, drops_summaries, numbers))) {
      add_row(path, *row, wanted, marks, numbers);
    }
    if (row->line >= form.first_line && may_be_named(row->comment, form, wanted) &&
        numbers.warnings.size() < most_summaries) {
      numbers.warnings.push_back(fmt::format(
          "{}:{}: is skipped as a comment; if the # is part of a name, put that in quotes",
          path.string(), row->line));
    }
  }
  if (numbers.lines.empty()) {
    refuse_row(path, form.first_line - 1, "no numbers follow this header; add rows below it");
  }
  if (form.most_cells == 1) {
    refuse_gaps(path, text, form);
  }
  marks.refuse_if_ambiguous(path, form.separator == ';' && form.most_cells > 1 ? ',' : '.');
  return numbers;
}

const std::vector<std::string_view> seconds{"s", "sec", "second", "seconds"};
const std::vector<std::string_view> amplitude_units{"pa", "pa m", "pa*m", "-", "1", "a.u."};

table::Wanted wanted_for(const PointColumns& asked) {
  const std::vector<std::string_view> metres{"m", "metre", "metres", "meter", "meters"};
  const Triple<std::vector<std::string_view>> hints{
      {{"easting", "east"}, {"northing", "north"}, {"depth", "elevation", "height"}}};
  table::Wanted wanted{
      .other_cure = ", or name the file's own in the deck, as in columns = { z = \"depth\" }"};
  std::vector<int> needed;
  for (int axis = 0; axis < 3; ++axis) {
    wanted.columns.push_back({{std::string{axis_names[axis]}},
                              metres,
                              asked.needs_axis[axis],
                              asked.scale.has_value(),
                              hints[axis]});
    if (asked.needs_axis[axis]) {
      needed.push_back(axis);
    }
  }
  wanted.unheaded = {{0, 1, 2}};
  if (!needed.empty() && needed.size() < 3) {
    wanted.unheaded.insert(wanted.unheaded.begin(), needed);
  }
  if (asked.of_sources) {
    wanted.columns.push_back({{"delay", "delays"}, seconds, false});
    wanted.columns.push_back({{"amplitude", "amplitudes"}, amplitude_units, false});
  }
  for (int axis = 0; axis < 3 && asked.has_normals; ++axis) {
    wanted.columns.push_back(
        {{fmt::format("normal_{}", axis_names[axis]), fmt::format("n{}", axis_names[axis])},
         {"-", "1"},
         false});
  }
  wanted.columns.push_back({{"name", "names"}, {}, false});
  for (table::Column& column : wanted.columns) {
    if (const auto own = asked.headings.find(column.names[0]); own != asked.headings.end()) {
      column.names = {table::name_in(own->second)};
      column.required = true;
    }
  }
  // An axis that needs no column leaves its usual heading to one that the deck has given it to.
  for (int axis = 0; axis < 3; ++axis) {
    table::Column& column = wanted.columns[axis];
    if (!column.required &&
        std::ranges::count(wanted.columns, column.names, &table::Column::names) > 1) {
      column.names = {"another " + column.names[0]};
    }
  }
  return wanted;
}

void scale_positions(const Path& path, const table::Wanted& wanted, const Triple<double>& scale,
                     Numbers& numbers) {
  for (int axis = 0; axis < 3; ++axis) {
    for (double& value : numbers.columns[axis]) {
      value *= scale[axis];
    }
    const table::Row& header = numbers.form.header;
    const Index place = numbers.form.places[axis].value_or(header.width());
    const std::optional<double> unit =
        place < header.width()
            ? metres_in(table::unit_in(header.cells[place], wanted.columns[axis]))
            : std::nullopt;
    if (unit && std::abs(std::abs(scale[axis]) / *unit - 1) > 1e-4) {
      numbers.warnings.push_back(
          fmt::format("{}:{}: column {} would take a 'scale' of {}, but the deck's {} is used",
                      path.string(), header.line, shown(header.cells[place]), *unit, scale[axis]));
    }
  }
}

}  // namespace

PositionTable read_position_table(const Path& path, const PointColumns& asked) {
  const std::string text = table::read_text(path, max_table_bytes);
  const table::Wanted wanted = wanted_for(asked);
  for (const table::Column& column : wanted.columns) {
    if (std::ranges::count(wanted.columns, column.names, &table::Column::names) > 1) {
      throw InputError(fmt::format(
          "'columns' would read '{}' twice; give each axis a heading of its own", column.names[0]));
    }
  }
  Numbers numbers = read_numbers(path, text, wanted, asked.drops_summaries);
  if (!asked.headings.empty() && numbers.form.header.width() == 0) {
    refuse_row(path, numbers.form.first_line,
               "there is no header above this line with the deck's 'columns'; add one, or remove "
               "that key");
  }
  if (asked.scale) {
    scale_positions(path, wanted, *asked.scale, numbers);
  }
  PositionTable found{.positions = std::vector<Triple<double>>(numbers.lines.size()),
                      .lines = std::move(numbers.lines),
                      .names = std::move(numbers.texts),
                      .warnings = std::move(numbers.warnings),
                      .has_summaries = numbers.has_summaries};
  for (int axis = 0; axis < 3; ++axis) {
    found.has_axis[axis] = numbers.form.places[axis].has_value();
    for (std::size_t row = 0; row < numbers.columns[axis].size(); ++row) {
      found.positions[row][axis] = numbers.columns[axis][row];
    }
  }
  if (asked.of_sources) {
    found.delays = std::move(numbers.columns[3]);
    found.amplitudes = std::move(numbers.columns[4]);
  }
  for (int axis = 0; axis < 3 && asked.has_normals; ++axis) {
    const std::vector<double>& parts = numbers.columns[5 + axis];
    found.normals.resize(std::max(found.normals.size(), parts.size()));
    for (std::size_t row = 0; row < parts.size(); ++row) {
      found.normals[row][axis] = parts[row];
    }
  }
  return found;
}

WaveletTable read_wavelet_table(const Path& path) {
  const std::string text = table::read_text(path, max_table_bytes);
  const table::Wanted wanted{
      {{{"time", "times", "t"}, seconds, false}, {{"amplitude", "amplitudes"}, amplitude_units}},
      {{1}, {0, 1}}};
  Numbers numbers = read_numbers(path, text, wanted, true);
  WaveletTable found{std::move(numbers.columns[0]), std::move(numbers.columns[1]),
                     std::move(numbers.warnings)};
  for (std::size_t row = 1; row < found.times.size(); ++row) {
    if (found.times[row] <= found.times[row - 1]) {
      refuse_row(path, numbers.lines[row],
                 fmt::format("time {} does not come after {}; sort the rows and give times enough "
                             "digits, or head a lone column with decimal commas 'amplitude'",
                             found.times[row], found.times[row - 1]));
    }
  }
  return found;
}

HistoryTable read_history_table(const Path& path, const HistoryColumns& asked) {
  const std::string text = table::read_text(path, max_table_bytes);
  table::Wanted wanted{
      {{{"time", "times", "t"}, seconds, true, asked.scales_time, {}, "time_scale"},
       {{"value", "values", "power", "factor", "source", "flux", "temperature", "temp", "ambient",
         "coefficient", "emissivity", "amplitude"},
        {"w", "w/m2", "w/m^2", "w/m²", "w/m3", "w/m^3", "w/m³", "w/m2k", "w/m^2/k", "k", "c", "°c",
         "degc", "-", "1"},
        true,
        asked.scales_value,
        {},
        "scale"}},
      {{0, 1}},
      ", or name the file's own in the deck, as in columns = { value = \"heater\" }"};
  for (const auto& [column, own] : {std::pair(0, asked.time), std::pair(1, asked.value)}) {
    if (!own.empty()) {
      wanted.columns[column].names = {table::name_in(own)};
    }
  }
  Numbers numbers = read_numbers(path, text, wanted, true);
  const std::vector<double>& times = numbers.columns[0];
  if (const auto fall = std::ranges::is_sorted_until(times); fall != times.end()) {
    refuse_row(path, numbers.lines[fall - times.begin()],
               fmt::format("time {} comes before {}; sort the rows by time", *fall, fall[-1]));
  }
  const table::Row& header = numbers.form.header;
  return {std::move(numbers.columns[0]), std::move(numbers.columns[1]), std::move(numbers.warnings),
          header.width() > 0
              ? table::unit_in(header.cells[*numbers.form.places[1]], wanted.columns[1])
              : ""};
}

}  // namespace spillway
