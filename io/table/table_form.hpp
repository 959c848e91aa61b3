#pragma once

#include "io/table/heading.hpp"
#include "io/table/text_rows.hpp"

namespace spillway::table {

struct Wanted {
  std::vector<Column> columns;
  /// Those of them that a file without a header may have, in its order; the fewest first.
  std::vector<std::vector<int>> unheaded;
  std::string other_cure;  ///< For headings that are not known, beside changing them.
};

/// Where a text keeps its numbers.
struct TableForm {
  char separator = ',';
  Index first_line = 0;                      ///< Of the numbers.
  std::vector<std::optional<Index>> places;  ///< In a row, of each wanted column that the text has.
  Index least_cells = 0;                     ///< In a row; text at its end may be left out.
  Index most_cells = 0;
  Row header;  ///< With no cells if there is none.
};

/// Works out the form from the first rows, or refuses the file.
TableForm find_form(const std::filesystem::path& path, std::string_view text, const Wanted& wanted);

/// Throws InputError as "file:line: what is wrong; the cure".
[[noreturn]] void refuse_row(const std::filesystem::path& path, Index line,
                             const std::string& message);

/// The start of `cell` in quotes, for a message.
std::string shown(std::string_view cell);

}  // namespace spillway::table
