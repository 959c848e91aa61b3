#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Headers that are lines of "key = value", as MetaImage's and ImageJ's are.
namespace spillway::volume {

class HeaderLines {
 public:
  /// Keys may be in any letter case.
  explicit HeaderLines(std::string_view text);

  bool has(const std::string& key) const { return values_.contains(key); }
  /// `key` is in lower case. Empty if it is absent.
  std::string text(const std::string& key) const;
  /// Empty unless the whole value is numbers.
  std::vector<double> numbers(const std::string& key) const;
  std::optional<double> number(const std::string& key) const;

 private:
  std::map<std::string, std::string> values_;
};

}  // namespace spillway::volume
