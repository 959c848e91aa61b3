#include "io/table/table_form.hpp"

#include <cctype>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/errors.hpp"

namespace spillway::table {
namespace {

using Path = std::filesystem::path;

/// Commas come late, because they may be decimal marks; spaces last, because names have them.
constexpr std::array<char, 4> separators{';', '\t', ',', ' '};
constexpr std::size_t opening_rows = 64;

/// The first rows of a text, as one separator cuts them.
struct Opening {
  char separator = ',';
  std::vector<Row> rows;
  std::vector<Row> comments;
};

Opening read_opening(std::string_view text, char separator) {
  Opening opening{separator, {}, {}};
  RowReader reader(text, separator);
  for (auto row = reader.next(); row && opening.rows.size() < opening_rows; row = reader.next()) {
    if (row->width() > 0) {
      opening.rows.push_back(*row);
    } else if (opening.comments.size() < opening_rows) {
      opening.comments.push_back(*row);
    }
  }
  return opening;
}

bool is_number(std::string_view cell) {
  return to_number(cell).has_value();
}

Index count_numbers(const Row& row) {
  return std::count_if(row.cells.begin(), row.cells.end(), is_number);
}

std::vector<Index> places_of(const Row& header, const Column& column, Likeness least) {
  std::vector<Index> places;
  for (Index place = 0; place < header.width(); ++place) {
    if (likeness(header.cells[place], column) >= least) {
      places.push_back(place);
    }
  }
  return places;
}

/// How many of the columns `row` names; 0 unless it names all that are required.
Index columns_named(const Row& row, const Wanted& wanted) {
  Index named = 0;
  for (const Column& column : wanted.columns) {
    const bool found = !places_of(row, column, Likeness::other_unit).empty();
    if (!found && column.required) {
      return 0;
    }
    named += found ? 1 : 0;
  }
  return named;
}

std::string describe(const Wanted& wanted) {
  std::vector<std::string> forms;
  for (const std::vector<int>& order : wanted.unheaded) {
    std::vector<std::string> names(order.size());
    std::ranges::transform(order, names.begin(),
                           [&](int column) { return wanted.columns[column].names[0]; });
    forms.push_back(fmt::format("'{}'", fmt::join(names, ",")));
  }
  return fmt::format("{}", fmt::join(forms, " or "));
}

std::string heading_cure(const Wanted& wanted) {
  return fmt::format("head the columns {}{}", describe(wanted), wanted.other_cure);
}

[[noreturn]] void refuse_unit(const Path& path, const Row& header, Index place,
                              const Column& column) {
  if (!column.converter.empty()) {
    refuse_row(path, header.line,
               fmt::format("column {} is not in SI units or degrees Celsius; convert its numbers "
                           "and its heading, or give the file a '{}' and put the unit in brackets",
                           shown(header.cells[place]), column.converter));
  }
  refuse_row(
      path, header.line,
      fmt::format("column {0} is not in the SI unit, {1}; convert its numbers and head it '{2}' "
                  "or '{2} ({1})'{3}",
                  shown(header.cells[place]), column.units[0], column.names[0],
                  column.units[0] == "m" ? ", or give the file a 'scale' to metres" : ""));
}

std::optional<Index> place_under(const Path& path, const Row& header, const Column& column) {
  const std::vector<Index> named = places_of(header, column, Likeness::other_unit);
  if (named.size() > 1 && !column.units.empty()) {
    refuse_row(path, header.line,
               fmt::format("two columns are '{}'; rename or remove one", column.names[0]));
  }
  const std::vector<Index> alike =
      named.empty() ? places_of(header, column, Likeness::same_first_word) : named;
  if (!alike.empty() && likeness(header.cells[alike[0]], column) != Likeness::same) {
    refuse_unit(path, header, alike[0], column);
  }
  return named.empty() ? std::nullopt : std::optional(named[0]);
}

TableForm form_under(const Path& path, const Opening& opening, const Row& header,
                     const Wanted& wanted) {
  TableForm form{opening.separator, header.line + 1, {}, 0, header.width(), header};
  std::vector<Index> of_numbers;
  for (const Column& column : wanted.columns) {
    const std::optional<Index> place = form.places.emplace_back(place_under(path, header, column));
    if (place && !column.units.empty()) {
      of_numbers.push_back(*place);
      form.least_cells = std::max(form.least_cells, *place + 1);
    }
  }
  for (const Row& row : opening.rows) {
    const bool has_data = std::ranges::all_of(of_numbers, [&row](Index place) {
      return place < row.width() && is_number(row.cells[place]);
    });
    if (row.line < header.line && has_data) {
      refuse_row(
          path, row.line,
          "these numbers are above the header; move them below it, or start the line with #");
    }
    // Where other columns hold numbers, a short row may have lost a cell and shifted them.
    for (Index place = form.least_cells; place < std::min(row.width(), header.width()); ++place) {
      form.least_cells = has_data && is_number(row.cells[place]) ? place + 1 : form.least_cells;
    }
  }
  return form;
}

/// The comments above the numbers that have a word for each of their columns.
std::vector<Row> commented_rows(const Opening& opening) {
  const Row& data = *std::find_if(opening.rows.begin(), opening.rows.end() - 1,
                                  [](const Row& row) { return count_numbers(row) > 0; });
  std::vector<Row> rows;
  for (const Row& comment : opening.comments) {
    // It may begin "##", or "# columns:".
    std::string_view text = comment.comment.substr(comment.comment.find(':') + 1);
    text.remove_prefix(std::min(text.find_first_not_of("# "), text.size()));
    for (const char separator : separators) {
      std::optional<Row> words = RowReader(text, separator).next();
      if (words && comment.line < data.line && words->width() == data.width()) {
        words->line = comment.line;
        rows.push_back(*words);
      }
    }
  }
  return rows;
}

/// The header that numpy.savetxt writes is a comment. A remark that mentions one column is not.
std::optional<Row> commented_header(const Opening& opening, const Wanted& wanted) {
  for (const Row& words : commented_rows(opening)) {
    if (columns_named(words, wanted) >= std::min<Index>(words.width(), 2)) {
      return words;
    }
  }
  return std::nullopt;
}

/// Refuses a file whose comment names only some columns, and those in another order or unit.
void check_comments(const Path& path, const Opening& opening, const Wanted& wanted,
                    const TableForm& form) {
  for (const Row& words : commented_rows(opening)) {
    for (Index place = 0; place < words.width(); ++place) {
      for (std::size_t which = 0; which < wanted.columns.size(); ++which) {
        const Column& column = wanted.columns[which];
        const Likeness alike = likeness(words.cells[place], column);
        const std::string word =
            name_in(words.cells[place].substr(0, words.cells[place].find_first_of("-.")));
        const bool hinted = std::ranges::count(column.hints, word) > 0 || word == column.names[0];
        if (!column.units.empty() && (alike != Likeness::none || hinted) &&
            form.places[which] != place) {
          refuse_row(
              path, words.line,
              fmt::format("this comment has {} as column {}, but does not name every column in "
                          "a known way; {}",
                          shown(words.cells[place]), place + 1, heading_cure(wanted)));
        }
        const std::string unit = unit_in(words.cells[place], column);
        if (alike == Likeness::other_unit ||
            (alike == Likeness::same_first_word && unit.size() == 2 && unit[1] == 's')) {
          refuse_unit(path, words, place, column);
        }
      }
    }
  }
}

/// Words that can be neither mistyped numbers nor the names of `columns` columns.
bool is_title(const Row& row, Index columns, char separator) {
  const std::string_view first = row.cells[0];
  const auto is_letter = [](unsigned char byte) { return byte >= 0x80 || std::isalpha(byte) != 0; };
  if (first.size() < 3 || !std::all_of(first.begin(), first.begin() + 3, is_letter) ||
      is_number(first) || (separator != ' ' && count_numbers(row) > 0)) {
    return false;
  }
  return columns > 1 ? row.width() < columns || (separator == ' ' && row.width() > columns)
                     : row.width() > 1 || (first.find(' ') != std::string_view::npos &&
                                           first.find_first_of("([") == std::string_view::npos);
}

TableForm form_without_header(const Path& path, const Opening& opening, const Wanted& wanted) {
  const auto numbers = std::find_if(opening.rows.begin(), opening.rows.end(), [](const Row& row) {
    return count_numbers(row) == row.width();
  });
  const Index columns = (numbers == opening.rows.end() ? opening.rows[0] : *numbers).width();
  const Row& first =
      *std::find_if_not(opening.rows.begin(), opening.rows.end() - 1,
                        [&](const Row& row) { return is_title(row, columns, opening.separator); });
  const std::string cure = heading_cure(wanted);
  if (count_numbers(first) == 0) {
    refuse_row(path, first.line,
               fmt::format("the row that starts {} is neither numbers nor a known header with "
                           "every column; {}, or "
                           "start a remark with #",
                           shown(first.cells[0]), cure));
  }
  const auto order =
      std::ranges::find(wanted.unheaded, columns, [](const auto& one) { return std::ssize(one); });
  if (order == wanted.unheaded.end()) {
    refuse_row(path, numbers == opening.rows.end() ? first.line : numbers->line,
               fmt::format("there is no header, and {} columns are too {}; {}", columns,
                           columns < std::ssize(wanted.unheaded.back()) ? "few" : "many", cure));
  }
  TableForm form{opening.separator, first.line,
                 std::vector<std::optional<Index>>(wanted.columns.size()), columns, columns};
  for (Index place = 0; place < columns; ++place) {
    form.places[(*order)[place]] = place;
  }
  check_comments(path, opening, wanted, form);
  return form;
}

}  // namespace

TableForm find_form(const Path& path, std::string_view text, const Wanted& wanted) {
  Opening best;
  Row header;
  std::pair<Index, Index> best_score{0, -1};  // Columns named or, failing those, numbers found.
  for (const char separator : separators) {
    const Opening opening = read_opening(text, separator);
    Index numbers = 0;
    for (const Row& row : opening.rows) {
      const Index named = columns_named(row, wanted);
      numbers += count_numbers(row);
      if (const std::pair score{named, named > 0 ? 0 : numbers}; score > best_score) {
        best_score = score;
        best = opening;
        header = named > 0 ? row : Row{};
      }
    }
  }
  if (best.rows.empty()) {
    throw InputError(
        fmt::format("{}: has no numbers; give rows of {}", path.string(), describe(wanted)));
  }
  if (header.width() == 0) {
    header = commented_header(best, wanted).value_or(Row{});
  }
  return header.width() > 0 ? form_under(path, best, header, wanted)
                            : form_without_header(path, best, wanted);
}

void refuse_row(const Path& path, Index line, const std::string& message) {
  throw InputError(fmt::format("{}:{}: {}", path.string(), line, message));
}

std::string shown(std::string_view cell) {
  constexpr std::size_t most_letters = 40;
  return fmt::format("'{}{}'", cell.substr(0, most_letters),
                     cell.size() > most_letters ? "..." : "");
}

}  // namespace spillway::table
