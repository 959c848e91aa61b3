#include "io/table/heading.hpp"

#include "core/text.hpp"
#include "core/units.hpp"

namespace spillway::table {
namespace {

/// None unless the heading begins with one of the column's names.
std::optional<std::string> after_name(std::string_view heading, const Column& column) {
  const std::string lower = lower_case(heading) + ' ';
  for (const std::string& name : column.names) {
    if (lower.starts_with(name) &&
        std::string_view(" \n([_/").find(lower[name.size()]) != std::string_view::npos) {
      return std::string(trimmed(std::string_view(lower).substr(name.size())));
    }
  }
  return std::nullopt;
}

bool is_bracketed(std::string_view rest) {
  return rest.find_first_of("([") == 0 && rest.find_first_of(")]") == rest.size() - 1;
}

}  // namespace

std::string unit_in(std::string_view heading, const Column& column) {
  const std::string rest = after_name(heading, column).value_or("");
  if (is_bracketed(rest)) {
    return std::string(trimmed(std::string_view(rest).substr(1, rest.size() - 2)));
  }
  return rest.find_first_of("_/") == 0 ? std::string(trimmed(std::string_view(rest).substr(1)))
                                       : "";
}

Likeness likeness(std::string_view heading, const Column& column) {
  const std::optional<std::string> rest = after_name(heading, column);
  if (!rest || rest->empty() || column.units.empty()) {
    return rest == "" ? Likeness::same : Likeness::none;
  }
  const std::string unit = unit_in(heading, column);
  if (std::ranges::count(column.units, unit) > 0) {
    return Likeness::same;
  }
  if (is_bracketed(*rest) || metres_in(unit)) {
    return column.takes_any_unit ? Likeness::same : Likeness::other_unit;
  }
  return Likeness::same_first_word;
}

std::string name_in(std::string_view heading) {
  const std::string_view name = trimmed(heading.substr(0, heading.find_first_of("([")));
  const std::size_t bar = name.rfind('_');
  return lower_case(bar != std::string_view::npos && metres_in(name.substr(bar + 1))
                        ? name.substr(0, bar)
                        : name);
}

}  // namespace spillway::table
