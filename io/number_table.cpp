#include "io/number_table.hpp"

#include <cmath>

#include <fmt/format.h>

#include "io/table/table_form.hpp"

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
  std::vector<std::vector<double>> columns;
  std::vector<Index> lines;
  table::Layout named;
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

Numbers read_numbers(const Path& path, const std::vector<table::Layout>& layouts) {
  const std::string text = table::read_text(path, max_table_bytes);
  const table::TableForm form = table::find_form(path, text, layouts);
  Numbers numbers{std::vector<std::vector<double>>(form.places.size()), {}, form.named};
  DecimalMarks marks;
  table::RowReader reader(text, form.separator);
  while (const std::optional<table::Row> row = reader.next()) {
    if (row->line < form.first_line || row->width() == 0) {
      continue;
    }
    if (row->width() < form.least_cells || row->width() > form.most_cells) {
      refuse_row(path, row->line,
                 fmt::format("the row that starts {} has {} cell(s), not {}; look for a missing "
                             "value or a stray separator, or start a remark with #",
                             shown(row->cells[0]), row->width(), form.most_cells));
    }
    for (std::size_t column = 0; column < form.places.size(); ++column) {
      numbers.columns[column].push_back(finite_number(path, *row, form.places[column]));
      marks.note(path, row->line, row->cells[form.places[column]]);
    }
    numbers.lines.push_back(row->line);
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

}  // namespace

PositionTable read_position_table(const Path& path, PointColumns wanted) {
  const std::vector<std::string_view> metres{"m", "metre", "metres", "meter", "meters"};
  const table::Column x{{"x"}, metres};
  const table::Column y{{"y"}, metres};
  const table::Column z{{"z"}, metres};
  const table::Column delay{{"delay"}, seconds, true};
  const table::Column amplitude{{"amplitude"}, amplitude_units, true};
  std::vector<table::Layout> layouts{{x, y, z}};
  if (wanted == PointColumns::of_sources) {
    layouts.insert(layouts.end(),
                   {{x, y, z, delay}, {x, y, z, amplitude}, {x, y, z, delay, amplitude}});
  }
  Numbers numbers = read_numbers(path, layouts);
  PositionTable found{{}, std::move(numbers.lines)};
  for (std::size_t column = 3; column < numbers.columns.size(); ++column) {
    (numbers.named[column].names == delay.names ? found.delays : found.amplitudes) =
        std::move(numbers.columns[column]);
  }
  for (std::size_t row = 0; row < found.lines.size(); ++row) {
    found.positions.push_back(
        {numbers.columns[0][row], numbers.columns[1][row], numbers.columns[2][row]});
  }
  return found;
}

WaveletTable read_wavelet_table(const Path& path) {
  const table::Column time{{"time", "times", "t"}, seconds};
  const table::Column amplitude{{"amplitude"}, amplitude_units};
  Numbers numbers = read_numbers(path, {table::Layout{amplitude}, table::Layout{time, amplitude}});
  WaveletTable found{{}, std::move(numbers.columns.back())};
  if (numbers.columns.size() == 2) {
    found.times = std::move(numbers.columns[0]);
  }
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

}  // namespace spillway
