#include "io/table/text_rows.hpp"

#include <charconv>
#include <cstdlib>
#include <memory>

#include <iconv.h>

#include "core/text.hpp"
#include "io/volume/input_file.hpp"
#include "io/volume/refusal.hpp"

namespace spillway::table {
namespace {

bool is_blank(char letter) {
  return letter == ' ' || letter == '\t';
}

/// What Excel's "Unicode text" and Windows PowerShell write.
std::string from_utf16(const std::filesystem::path& path, std::string bytes) {
  iconv_t opened = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    volume::refuse(path, "is UTF-16, which this system cannot convert; save it as UTF-8");
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text(2 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  if (iconv(converter.get(), &from, &unread, &to, &room) == static_cast<std::size_t>(-1)) {
    volume::refuse(path, "is damaged UTF-16 text; save it again as UTF-8");
  }
  text.resize(text.size() - room);
  return text;
}

}  // namespace

std::string read_text(const std::filesystem::path& path, Index max_bytes) {
  const volume::InputFile file(path);
  if (file.size() > max_bytes) {
    volume::refuse(path, "has {}, and a table may have {}; leave out rows, columns or digits",
                   format_bytes_at_least(file.size()), format_bytes(max_bytes));
  }
  std::string bytes = file.read(0, file.size());
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    bytes = from_utf16(path, std::move(bytes));
  }
  if (bytes.find('\0') != std::string::npos) {
    volume::refuse(path, "is not plain text; save it as CSV in UTF-8");
  }
  std::string text;
  for (std::size_t i = bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0; i < bytes.size(); ++i) {
    if (bytes[i] != '\r' || bytes[i + 1] != '\n') {
      text += bytes[i] == '\r' ? '\n' : bytes[i];
    }
  }
  return text;
}

std::optional<double> to_number(std::string_view cell) {
  if (cell.starts_with(',') ||
      cell.ends_with(',')) {  // More likely a separator than a decimal mark.
    return std::nullopt;
  }
  std::string plain(cell.substr(cell.starts_with('+') && !cell.starts_with("+-") ? 1 : 0));
  if (constexpr std::string_view typeset_minus = "\u2212"; plain.starts_with(typeset_minus)) {
    plain.replace(0, typeset_minus.size(), 1, '-');
  }
  std::replace(plain.begin(), plain.end(), ',', '.');
  double number = 0;
  const auto [end, error] = std::from_chars(plain.data(), plain.data() + plain.size(), number);
  if (error == std::errc::invalid_argument || *end != '\0') {
    return std::nullopt;
  }
  // A wavelet's tail may underflow. Unlike `from_chars`, `strtod` tells that from an overflow.
  return error == std::errc() ? number : std::strtod(plain.c_str(), nullptr);
}

std::optional<Row> RowReader::next() {
  while (!rest_.empty()) {
    Row row{line_, {}, {}};
    take(after_padding(0));
    if (at_comment_line()) {
      row.comment = trimmed(take(rest_.find('\n')).substr(1));
    }
    while (!rest_.empty() && rest_[0] != '\n') {
      const std::optional<std::string_view> quoted = take_quoted_cell();
      row.cells.push_back(trimmed(quoted ? *quoted : take_plain_cell()));
      take(rest_.starts_with(separator_) ? 1 : 0);
      take(after_padding(0));
    }
    take(1);
    while (!row.cells.empty() && row.cells.back().empty()) {
      row.cells.pop_back();
    }
    if (!row.cells.empty() || !row.comment.empty()) {
      return row;
    }
  }
  return std::nullopt;
}

bool RowReader::ends_cell(std::size_t position) const {
  return position >= rest_.size() || rest_[position] == '\n' || rest_[position] == separator_ ||
         (separator_ == ' ' && is_blank(rest_[position]));
}

std::size_t RowReader::after_padding(std::size_t position) const {
  return std::min(rest_.find_first_not_of(separator_ == '\t' ? " " : " \t", position),
                  rest_.size());
}

/// A spreadsheet's failed formula also starts with "#", and its row must not vanish.
bool RowReader::at_comment_line() const {
  constexpr std::array<std::string_view, 8> failures{"#N/A",   "#REF!",  "#VALUE!", "#DIV/0!",
                                                     "#NAME?", "#NULL!", "#NUM!",   "#SPILL!"};
  return rest_.starts_with('#') &&
         std::none_of(failures.begin(), failures.end(),
                      [this](std::string_view failure) { return rest_.starts_with(failure); });
}

std::string_view RowReader::take(std::size_t count) {
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(taken.size());
  line_ += std::count(taken.begin(), taken.end(), '\n');
  return taken;
}

/// A quote that is not closed at the end of a cell is ordinary text, so it swallows no rows.
std::optional<std::string_view> RowReader::take_quoted_cell() {
  if (!rest_.starts_with('"')) {
    return std::nullopt;
  }
  std::size_t close = rest_.find('"', 1);
  while (close != std::string_view::npos && rest_.substr(close).starts_with("\"\"")) {
    close = rest_.find('"', close + 2);
  }
  if (close == std::string_view::npos ||
      !(ends_cell(close + 1) || ends_cell(after_padding(close + 1)))) {
    return std::nullopt;
  }
  return take(after_padding(close + 1)).substr(1, close - 1);
}

std::string_view RowReader::take_plain_cell() {
  std::size_t end = 0;
  for (;; ++end) {
    const std::string_view ahead = rest_.substr(end);
    // The second space tells a remark from a name such as "well #2".
    if (ahead.starts_with("# ") && (end == 0 || is_blank(rest_[end - 1]))) {
      return take(rest_.find('\n')).substr(0, end);
    }
    // Even where spaces part the cells, "x (m)" is one.
    const bool unit_follows =
        separator_ == ' ' && (ahead.starts_with(" (") || ahead.starts_with(" ["));
    if (ends_cell(end) && !unit_follows) {
      return take(end);
    }
  }
}

}  // namespace spillway::table
