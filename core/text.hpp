#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/range.hpp"

namespace spillway {

std::string lower_case(std::string_view text);

/// Without the spaces, tabs and line ends around it.
std::string_view trimmed(std::string_view text);

/// With U+FFFD in place of whatever is not UTF-8.
std::string valid_utf8(const std::string& text);

/// "12 GiB", "1.5 MiB": four significant digits, for people.
std::string format_bytes(double bytes);
inline std::string format_bytes(Index bytes) {
  return format_bytes(static_cast<double>(bytes));
}

/// As `format_bytes`, but never less than `bytes`, so that it can be pasted into a deck.
std::string format_bytes_at_least(Index bytes);

/// Reads "20 GiB", "512mb" or "4G". K, M, G and T alone are powers of 1024, as in Slurm.
std::optional<Index> parse_bytes(std::string_view text);

/// The whole number that the text, or an environment variable, starts with.
std::optional<Index> leading_number(std::string_view text);
std::optional<Index> number_in_environment(const char* name);

/// Reads "H:MM:SS" or "D-H:MM:SS", if it is above 0, as seconds.
std::optional<double> parse_duration(const std::string& text);

/// "42 s", "3 min 05 s", "2 h 10 min"
std::string format_duration(double seconds);

/// "42%", "0.35%": two significant digits of a fraction.
std::string format_percent(double fraction);

/// "17 x 23 x 31"
std::string format_shape(const Triple<Index>& shape);

}  // namespace spillway
