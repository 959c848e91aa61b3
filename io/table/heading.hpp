#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spillway::table {

struct Column {
  std::vector<std::string> names;       ///< In lower case, the usual one first, as are the units.
  std::vector<std::string_view> units;  ///< Empty if it holds text.
  bool required = true;
  bool takes_any_unit = false;  ///< The deck converts it.
  /// Headings that show where it is, but which only the deck can vouch for.
  std::vector<std::string_view> hints;
  std::string_view converter;  ///< The key that converts its unit, if that is not one of length.
};

/// How a header's cell stands to a wanted column, from the least alike to the most.
enum class Likeness {
  none,
  same_first_word,  ///< "time_ms", or "x error"
  other_unit,       ///< "x (km)" or "x_km"
  same              ///< "X", "x [m]", "x_m" or "x / m"
};

Likeness likeness(std::string_view heading, const Column& column);

/// What follows the column's name in a heading that is like it, without brackets.
std::string unit_in(std::string_view heading, const Column& column);

/// A heading as one of a column's names: in lower case, and without its unit.
std::string name_in(std::string_view heading);

}  // namespace spillway::table
