#include "io/table/table_form.hpp"

#include <cctype>
#include <numeric>

#include <fmt/format.h>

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

/// The longest layout whose columns `row` all names; empty if there is none.
Layout layout_named(const Row& row, const std::vector<Layout>& layouts) {
  const auto found = std::find_if(layouts.rbegin(), layouts.rend(), [&row](const Layout& layout) {
    return std::none_of(layout.begin(), layout.end(), [&row](const Column& column) {
      return places_of(row, column, Likeness::other_unit).empty();
    });
  });
  return found == layouts.rend() ? Layout{} : *found;
}

std::string describe(const std::vector<Layout>& layouts) {
  std::string text;
  for (const Layout& layout : layouts) {
    text += text.empty() ? "'" : " or '";
    for (const Column& column : layout) {
      text.append(column.names[0]).append(&column == &layout.back() ? "'" : ",");
    }
  }
  return text;
}

std::vector<Index> places_under(const Path& path, const Row& header,
                                const std::vector<Layout>& layouts) {
  for (const Column& column : layouts.back()) {
    const std::vector<Index> named = places_of(header, column, Likeness::other_unit);
    if (named.size() > 1) {
      refuse_row(path, header.line,
                 fmt::format("two columns are '{}'; rename or remove one", column.names[0]));
    }
    const std::vector<Index> alike =
        named.empty() ? places_of(header, column, Likeness::same_first_word) : named;
    if (!alike.empty() && likeness(header.cells[alike[0]], column) != Likeness::same) {
      refuse_row(path, header.line,
                 fmt::format("column {0} is not in the SI unit, {1}; convert its numbers and head "
                             "it '{2}' or '{2} ({1})'",
                             shown(header.cells[alike[0]]), column.units[0], column.names[0]));
    }
  }
  std::vector<Index> places;
  for (const Column& column : layout_named(header, layouts)) {
    places.push_back(places_of(header, column, Likeness::same)[0]);
  }
  return places;
}

TableForm form_under(const Path& path, const Opening& opening, const Row& header,
                     const std::vector<Layout>& layouts) {
  TableForm form{opening.separator, header.line + 1, places_under(path, header, layouts), 0,
                 header.width()};
  form.named = layout_named(header, layouts);
  form.least_cells = *std::max_element(form.places.begin(), form.places.end()) + 1;
  for (const Row& row : opening.rows) {
    const bool has_data = std::all_of(form.places.begin(), form.places.end(), [&row](Index place) {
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

/// The header that numpy.savetxt writes is a comment. A remark that mentions one column is not.
std::optional<Row> commented_header(const Opening& opening, const std::vector<Layout>& layouts) {
  const Row& data = *std::find_if(opening.rows.begin(), opening.rows.end() - 1,
                                  [](const Row& row) { return count_numbers(row) > 0; });
  for (const Row& comment : opening.comments) {
    for (const char separator : separators) {
      std::optional<Row> header = RowReader(comment.comment, separator).next();
      if (header && comment.line < data.line && header->width() == data.width() &&
          std::ssize(layout_named(*header, layouts)) >= std::min<Index>(header->width(), 2)) {
        header->line = comment.line;
        return header;
      }
    }
  }
  return std::nullopt;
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

TableForm form_without_header(const Path& path, const Opening& opening,
                              std::vector<Layout> layouts) {
  std::erase_if(layouts, [](const Layout& layout) { return layout.back().needs_heading; });
  const auto numbers = std::find_if(opening.rows.begin(), opening.rows.end(), [](const Row& row) {
    return count_numbers(row) == row.width();
  });
  const Index columns = (numbers == opening.rows.end() ? opening.rows[0] : *numbers).width();
  const Row& first =
      *std::find_if_not(opening.rows.begin(), opening.rows.end() - 1,
                        [&](const Row& row) { return is_title(row, columns, opening.separator); });
  const std::string cure = fmt::format("head the columns {}", describe(layouts));
  if (count_numbers(first) == 0) {
    refuse_row(path, first.line,
               fmt::format("the row that starts {} is neither numbers nor a known header with "
                           "every column; {}, or "
                           "start a remark with #",
                           shown(first.cells[0]), cure));
  }
  if (std::none_of(layouts.begin(), layouts.end(),
                   [columns](const Layout& layout) { return std::ssize(layout) == columns; })) {
    refuse_row(path, numbers == opening.rows.end() ? first.line : numbers->line,
               fmt::format("there is no header, and {} columns are too {}; {}", columns,
                           columns < std::ssize(layouts[0]) ? "few" : "many", cure));
  }
  TableForm form{opening.separator, first.line, std::vector<Index>(columns), columns, columns};
  std::iota(form.places.begin(), form.places.end(), 0);
  return form;
}

}  // namespace

TableForm find_form(const Path& path, std::string_view text, const std::vector<Layout>& layouts) {
  Opening best;
  Row header;
  std::pair<Index, Index> best_score{0, -1};  // Columns named or, failing those, numbers found.
  for (const char separator : separators) {
    const Opening opening = read_opening(text, separator);
    Index numbers = 0;
    for (const Row& row : opening.rows) {
      const Index named = std::ssize(layout_named(row, layouts));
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
        fmt::format("{}: has no numbers; give rows of {}", path.string(), describe(layouts)));
  }
  if (header.width() == 0) {
    header = commented_header(best, layouts).value_or(Row{});
  }
  return header.width() > 0 ? form_under(path, best, header, layouts)
                            : form_without_header(path, best, layouts);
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
