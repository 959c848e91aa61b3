#include "io/table/summary_rows.hpp"

#include <cmath>
#include <numeric>

#include "core/text.hpp"

namespace spillway::table {
namespace {

/// Half of the last digit that is written.
double rounding_of(std::string_view cell, double number) {
  const std::size_t mark = cell.find_first_of(".,");
  if (cell.find_first_of("eE") != std::string_view::npos) {
    return 5e-3 * std::abs(number);
  }
  const std::size_t decimals = mark == std::string_view::npos ? 0 : cell.size() - mark - 1;
  return 0.5 * std::pow(10.0, -static_cast<double>(decimals)) + 1e-12 * std::abs(number);
}

}  // namespace

std::optional<std::string_view> summary_label(const Row& row) {
  static const std::vector<std::string_view> labels{
      "average",  "averages",    "avg",   "mean",   "total", "totals",
      "subtotal", "grand total", "sum",   "median", "min",   "minimum",
      "max",      "maximum",     "stdev", "std",    "count"};
  for (const std::string_view cell : row.cells) {
    if (cell.size() < 16 &&
        std::ranges::count(labels, lower_case(cell.substr(0, cell.find(':')))) > 0) {
      return cell;
    }
  }
  return std::nullopt;
}

bool sums_up(const Row& row, const TableForm& form,
             const std::vector<std::vector<double>>& columns) {
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const Index place = form.places[column].value_or(row.width());
    const std::optional<double> number =
        place < row.width() ? to_number(row.cells[place]) : std::nullopt;
    if (!number || columns[column].empty()) {
      continue;
    }
    std::vector<double> above = columns[column];
    std::ranges::sort(above);
    const double total = std::accumulate(above.begin(), above.end(), 0.0);
    const std::size_t count = above.size();
    const std::array results{total, total / static_cast<double>(count), above.front(), above.back(),
                             (above[(count - 1) / 2] + above[count / 2]) / 2};
    if (std::ranges::none_of(results, [&](double result) {
          return std::abs(result - *number) <= rounding_of(row.cells[place], *number);
        })) {
      return false;
    }
  }
  return true;
}

}  // namespace spillway::table
