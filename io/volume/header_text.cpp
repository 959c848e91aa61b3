#include "io/volume/header_text.hpp"

#include <iterator>
#include <sstream>

#include "core/text.hpp"

namespace spillway::volume {

HeaderLines::HeaderLines(std::string_view text) {
  std::istringstream lines{std::string(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0))};
  for (std::string line; std::getline(lines, line);) {
    if (const std::size_t equals = line.find('='); equals != std::string::npos) {
      values_.try_emplace(lower_case(trimmed(std::string_view(line).substr(0, equals))),
                          trimmed(std::string_view(line).substr(equals + 1)));
    }
  }
}

std::string HeaderLines::text(const std::string& key) const {
  return has(key) ? values_.at(key) : "";
}

std::vector<double> HeaderLines::numbers(const std::string& key) const {
  std::istringstream words(text(key));
  const std::vector<double> found(std::istream_iterator<double>(words), {});
  return words.eof() ? found : std::vector<double>();
}

std::optional<double> HeaderLines::number(const std::string& key) const {
  const std::vector<double> found = numbers(key);
  return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

}  // namespace spillway::volume
