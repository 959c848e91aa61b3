#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/range.hpp"

namespace spillway::table {

/// A file of at most `max_bytes`, as UTF-8 without a byte-order mark, with "\n" ending each line.
std::string read_text(const std::filesystem::path& path, Index max_bytes);

/// The number that is all of `cell`, with a decimal point or comma. It need not be finite.
std::optional<double> to_number(std::string_view cell);

struct Row {
  Index line = 0;
  std::vector<std::string_view> cells;  ///< Trimmed and unquoted; the last is not empty.
  std::string_view comment;             ///< After the "#", for a row without cells.

  Index width() const { return std::ssize(cells); }
};

/// Cuts text into rows, passing over empty ones. The text must outlive the rows.
class RowReader {
 public:
  /// A space as `separator` stands for any run of spaces and tabs.
  RowReader(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  std::optional<Row> next();

 private:
  bool ends_cell(std::size_t position) const;
  std::size_t after_padding(std::size_t position) const;
  bool at_comment_line() const;
  std::string_view take(std::size_t count);
  std::optional<std::string_view> take_quoted_cell();
  std::string_view take_plain_cell();

  std::string_view rest_;
  char separator_;
  Index line_ = 1;
};

}  // namespace spillway::table
