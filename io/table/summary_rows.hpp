#pragma once

#include "io/table/table_form.hpp"

/// The rows of means and totals that a spreadsheet's user adds below the data.
namespace spillway::table {

/// The cell by which a row calls itself one, if it does.
std::optional<std::string_view> summary_label(const Row& row);

/// Whether each of its numbers is the mean, total, median, least or greatest of the `columns` above
/// it, as far as its digits go.
bool sums_up(const Row& row, const TableForm& form,
             const std::vector<std::vector<double>>& columns);

}  // namespace spillway::table
