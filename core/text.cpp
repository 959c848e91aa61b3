#include "core/text.hpp"

#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <regex>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace spillway {
namespace {

constexpr std::array<std::string_view, 6> byte_units{"B", "KiB", "MiB", "GiB", "TiB", "PiB"};

template <class Round>
std::string format_in_units(double bytes, Round round) {
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < byte_units.size(); ++unit) {
    bytes /= 1024;
  }
  const double scale = std::pow(10.0, 3 - std::floor(std::log10(std::max(bytes, 1.0))));
  return fmt::format("{:g} {}", round(bytes * scale) / scale, byte_units[unit]);
}

std::optional<double> bytes_in_unit(const std::string& unit) {
  if (unit == "b") {
    return 1;
  }
  const std::size_t prefix = std::string_view("kmgt").find(unit.empty() ? ' ' : unit[0]);
  if (prefix == std::string_view::npos) {
    return std::nullopt;
  }
  const std::string rest = unit.substr(1);
  if (!rest.empty() && rest != "ib" && rest != "b") {
    return std::nullopt;
  }
  return std::pow(rest == "b" ? 1000.0 : 1024.0, prefix + 1);
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return lower;
}

std::string format_bytes(double bytes) {
  return format_in_units(bytes, [](double value) { return std::round(value); });
}

std::string format_bytes_at_least(Index bytes) {
  return format_in_units(static_cast<double>(bytes), [](double value) { return std::ceil(value); });
}

std::optional<Index> parse_bytes(std::string_view text) {
  std::string packed = lower_case(text);
  std::erase(packed, ' ');
  double count = 0;
  const auto [rest, error] = std::from_chars(packed.data(), packed.data() + packed.size(), count);
  const std::optional<double> unit = bytes_in_unit(rest);
  constexpr double most = 4e18;
  if (error != std::errc() || !unit || !(count >= 0 && count * *unit < most)) {
    return std::nullopt;
  }
  return static_cast<Index>(std::ceil(count * *unit));
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

std::string valid_utf8(const std::string& text) {
  using nlohmann::json;
  return json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace))
      .get<std::string>();
}

std::optional<Index> leading_number(std::string_view text) {
  Index number = 0;
  const bool found = std::from_chars(text.begin(), text.end(), number).ec == std::errc();
  return found ? std::optional(number) : std::nullopt;
}

std::optional<Index> number_in_environment(const char* name) {
  const char* text = std::getenv(name);
  return leading_number(text != nullptr ? text : "");
}

std::optional<double> parse_duration(const std::string& text) {
  static const std::regex form(R"((?:(\d{1,6})-)?(\d{1,6}):([0-5]\d):([0-5]\d))");
  std::smatch parts;
  if (!std::regex_match(text, parts, form)) {
    return std::nullopt;
  }
  const double hours = 24 * (parts[1].matched ? std::stod(parts[1]) : 0) + std::stod(parts[2]);
  const double seconds = 3600 * hours + 60 * std::stod(parts[3]) + std::stod(parts[4]);
  return seconds > 0 ? std::optional(seconds) : std::nullopt;
}

std::string format_duration(double seconds) {
  const auto whole = static_cast<Index>(std::min(seconds, 1e15));
  if (whole < 60) {
    return fmt::format("{:.{}f} s", seconds, whole < 10 ? 2 : 0);
  }
  if (whole < 3600) {
    return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  }
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string format_percent(double fraction) {
  return fraction < 0.995 ? fmt::format("{:.2g}%", 100 * fraction)
                          : fmt::format("{:.0f}%", 100 * fraction);
}

std::string format_shape(const Triple<Index>& shape) {
  return fmt::format("{} x {} x {}", shape[0], shape[1], shape[2]);
}

}  // namespace spillway
